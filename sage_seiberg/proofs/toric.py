"""The toric phases of an isolated toric singularity are all its duals with equal ranks, and square moves join them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from flint import fmpz_mat

from sage_seiberg.core.store import FORBIDDEN, MOVE, PARENT, Store
from sage_seiberg.core.theory import ForbiddenMove, Theory, ranks_in
from sage_seiberg.core.tilings import Tiling
from sage_seiberg.proofs.closure import enumerated
from sage_seiberg.proofs.dossier import Dossier, Pair
from sage_seiberg.proofs.effort import Effort
from sage_seiberg.proofs.witness import Unfounded, fields, items, member, number, permutation, require
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.flood import Flood
from sage_seiberg.search.goals import word_of
from sage_seiberg.search.tiling_search import MOST_NODES, tilings

_MOST_POWER = 60  # of a loop, to make it unipotent on the kernel
_PHASE_STATES = 2_000_000
_LOOP_STATES = 200  # for each node


def _balanced(store: Store, states: np.ndarray) -> np.ndarray:
    """The goal of a quiver with the degrees of a tiling."""
    a = store.matrices(states)
    degrees = a.sum(1)
    return (degrees == a.sum(2)).all(1) & (degrees.min(1) > 1) & (degrees.sum(1) <= 3 * store.size)


def _all_ones(matrices: np.ndarray) -> np.ndarray:
    return (ranks_in(matrices) == 1).all(1)


def _kernel(quiver: Theory) -> Any:
    basis, dimension = fmpz_mat(quiver.exchange).nullspace()
    return fmpz_mat([row[:dimension] for row in basis.tolist()])


def balanced_member(quiver: Theory, budget: Budget) -> list[int] | None:
    """Return a word to a member with as many arrows into each node as out of it."""
    if not 3 <= quiver.size <= MOST_NODES or quiver.large or fmpz_mat(quiver.exchange).rank() == quiver.size:
        return None
    return word_of(Flood([quiver]).seek(_balanced, budget))


def is_isolated_phase(quiver: Theory, witness: Any) -> bool:
    """Whether the witness tiles ``quiver`` consistently, for a polygon with primitive sides and an inner point."""
    count = int(quiver.matrix.sum())
    require(0 < count <= 3 * quiver.size)
    tiling = Tiling(*(permutation(terms, count) for terms in items(witness, 2)))
    geometry = tiling.geometry
    if geometry is None or not geometry.isolated or tiling.size != quiver.size:
        return False
    sides, a = geometry.sides, tiling.adjacency()
    area = sum(x * v - y * u for k, (u, v) in enumerate(sides) for x, y in sides[:k])
    # By Pick's theorem the polygon has (area - sides) / 2 + 1 inner points; the area counts triangles.
    if not len(sides) <= abs(area) == quiver.size or a.trace():
        return False
    return quiver.sibling(a).isomorphism(quiver) is not None


def find_tiling(quiver: Theory, budget: Budget) -> list[list[int]] | None:
    found = ([tiling.white, tiling.black] for tiling in tilings(quiver.matrix, budget))
    return next((terms for terms in found if is_isolated_phase(quiver, terms)), None)


def _action(quiver: Theory, kernel: Any, word: list[int], image: list[int]) -> Any:
    """Return the matrix by which a loop acts on the kernel of B, where the rule for ranks is linear."""
    vectors, end = np.array(kernel.tolist(), object), quiver
    for k in word:
        require(not end.large)
        vectors[k] = end.matrix[:, k].astype(object) @ vectors - vectors[k]
        end = end.dualize([k])
    require(end.permuted(image) == quiver)
    return (kernel.transpose() * kernel).solve(kernel.transpose() * fmpz_mat(vectors[image].tolist()))


def _equations(action: Any) -> list[list[Any]]:
    """Return the rows of u, if some power of the action is 1 + u with u^2 = 0."""
    power, one = action, action**0
    for _ in range(_MOST_POWER):
        u = power - one
        if not any((u * u).entries()):
            return [row for row in u.numer_denom()[0].tolist() if any(row)]
        power *= action
    return []


def _forces_equal_ranks(quiver: Theory, loops: Any, budget: Budget) -> bool:
    """Whether only the multiples of (1, ..., 1) in the kernel stay positive along all powers of the loops."""
    ones = np.ones(quiver.size, int)
    if quiver.large or (quiver.matrix @ ones != ones @ quiver.matrix).any():
        return False
    kernel, rows = _kernel(quiver), []
    for loop in items(loops):
        word, image = items(loop, 2)
        require(not budget.late and len(items(word)) <= _LOOP_STATES * quiver.size)
        # A loop that keeps equal ranks has them among its solutions, so one line of solutions is theirs.
        require(_ranks_after(quiver.with_ranks(ones), word) == {1})
        rows += _equations(_action(quiver, kernel, word, permutation(image, quiver.size)))
    return (fmpz_mat(rows).rank() if rows else 0) == kernel.ncols() - 1


def _ranks_after(theory: Theory, word: Any) -> set[int]:
    """Return the ranks after some square moves; other moves might take long."""
    try:
        for k in items(word):
            require(theory.arrows[:, number(k, theory.size)].sum() == 2)
            theory = theory.dualize([k])
    except ForbiddenMove:
        raise Unfounded from None
    return set(theory.ranks or ())


def _loops(quiver: Theory, budget: Budget) -> list[Any] | None:
    """Return loops of square moves that force equal ranks."""
    kernel, root = _kernel(quiver), quiver.with_ranks([1] * quiver.size)
    ball = Ball(root, links=True)
    store, loops, rows = ball.store, [], []
    if kernel.ncols() > 1:
        ball.grow(budget=budget.portion(_LOOP_STATES * quiver.size), keep=lambda s: _all_ones(store.matrices(s)))
    links = ball.links()
    for state, k in np.argwhere(links != FORBIDDEN).tolist():
        child = int(links[state, k])
        if len(rows) == kernel.ncols() - 1 or budget.late:
            break
        if root.size == store.theory(child).complexity and store.rows[child, [PARENT, MOVE]].tolist() != [state, k]:
            image = store.theory(child).isomorphism(store.theory(state).dualize([k])) or []
            word = [*store.word(state), k, *(image[m] for m in reversed(store.word(child)))]
            for row in _equations(_action(quiver, kernel, word, image)):
                if fmpz_mat([*rows, row]).rank() > len(rows):
                    rows.append(row)
                    loops += [[word, image]] * ([word, image] not in loops)
    return loops if len(rows) == kernel.ncols() - 1 else None


def _phase(dossier: Dossier, effort: Effort) -> tuple[list[int], Theory] | None:
    word = balanced_member(dossier.theory, effort.portion(dossier.budget, dossier.theory.size, share=4))
    return None if word is None else (dossier.word + word, dossier.theory.dualize(word))


def _tiling(dossier: Dossier, effort: Effort) -> list[list[int]] | None:
    return find_tiling(dossier.find(_phase, effort)[1], dossier.budget.portion(effort.states))


def _forcing(dossier: Dossier, effort: Effort) -> list[Any] | None:
    return _loops(dossier.find(_phase, effort)[1], dossier.budget)


def _phases(quiver: Theory, budget: Budget) -> Store | None:
    return enumerated(quiver.with_ranks([1] * quiver.size), budget, _all_ones)


def witnesses(pair: Pair, effort: Effort) -> Iterator[Any]:
    lows = pair.plain(effort)
    if not lows or not all(low.find(_phase, effort) for low in lows):
        return
    (first, ours), (second, theirs) = (low.find(_phase, effort) for low in lows)
    found = _phases(ours, pair.budget.portion(effort.states))
    if found is None or found.find(theirs.with_ranks([1] * ours.size)) is not None:
        return
    for side in (0, 1):
        if (terms := lows[side].find(_tiling, effort)) and (loops := lows[1 - side].find(_forcing, effort)) is not None:
            yield {"words": [first, second], "side": side, "tiling": terms, "loops": loops}


def check(pair: Pair, witness: Any) -> str | None:
    words, side, terms, loops = fields(witness, "words", "side", "tiling", "loops")
    ends = [member(quiver, word, pair.budget) for quiver, word in zip(pair.quivers, items(words, 2), strict=True)]
    ours, theirs = ends[number(side, 2)], ends[1 - side]
    if not (is_isolated_phase(ours, terms) and _forces_equal_ranks(theirs, loops, pair.budget)):
        return None
    found = _phases(ours, pair.budget.portion(_PHASE_STATES))
    if found is None or found.find(theirs.with_ranks([1] * ours.size)) is not None:
        return None
    count = int(_all_ones(found.matrices(np.arange(len(found)))).sum())
    return pair.bare(
        f"the {('first', 'second')[side]} is dual to a tiling of an isolated toric singularity, whose {count} "
        f"toric phase{'s do' if count > 1 else ' does'} not include a dual of the other that would have to be one"
    )
