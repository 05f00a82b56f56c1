"""The toric phases of an isolated toric singularity are all its duals with equal ranks, and square moves join them."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from flint import fmpz_mat

from sage_seiberg.core.digits import TooManyDigits
from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import ForbiddenMove, Theory
from sage_seiberg.core.tilings import Tiling
from sage_seiberg.proofs.dossier import Dossier, Pair
from sage_seiberg.proofs.effort import SLOWLY, Effort
from sage_seiberg.proofs.witness import (
    fields,
    items,
    member,
    number,
    numbers,
    permutation,
    require,
)
from sage_seiberg.search.ball import chunk_size
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.flood import Flood
from sage_seiberg.search.goals import word_of
from sage_seiberg.search.greedy import descend
from sage_seiberg.search.tiling_search import tilings

_MOST_NODES = 100
_MOST_POWER = 60  # of a loop, to make it unipotent on the kernel
_GUESSES = 8
_TILING_STATES = 1000  # a tiling mostly takes three a node
_SOUGHT_PHASES, _CHECKED_PHASES = 10 * SLOWLY.states, 100 * SLOWLY.states  # square moves
_MOST_LOOPS, _LONGEST_LOOP = 1000, 1000


def _balanced(store: Store, states: np.ndarray) -> np.ndarray:
    """The goal of a quiver with the degrees of a tiling."""
    a = store.matrices(states) * ~np.identity(store.size, bool)
    degrees = a.sum(1)
    return (degrees == a.sum(2)).all(1) & (degrees.min(1) > 1) & (degrees.sum(1) <= 3 * store.size)


def _kernel(quiver: Theory) -> Any:
    basis, dimension = fmpz_mat(quiver.exchange).nullspace()
    return fmpz_mat([row[:dimension] for row in basis.tolist()])


def _guessed_ranks(quiver: Theory) -> list[int] | None:
    """Return the vector of the kernel that is nearest in direction to (1, ..., 1), if it is positive."""
    kernel = _kernel(quiver)
    dual = kernel.transpose()
    ranks = (kernel * (dual * kernel).solve(dual * fmpz_mat([[1]] * quiver.size))).numer_denom()[0].entries()
    return list(map(int, ranks)) if min(ranks) > 0 else None


def balanced_member(quiver: Theory, budget: Budget) -> list[int] | None:
    """Return a word to a member with as many arrows into each node as out of it.

    The member with the fewest arrows often is not one, so this descends on a guess at the ranks.
    """
    if not 3 <= quiver.size <= _MOST_NODES or quiver.large or fmpz_mat(quiver.exchange).rank() == quiver.size:
        return None
    word: list[int] = []
    for _ in range(_GUESSES):
        ranks = _guessed_ranks(quiver)
        if ranks is None or len(set(ranks)) == 1:
            break
        lower, moves = descend(quiver.with_ranks(ranks), budget.portion(_GUESSES * quiver.size))
        if not moves or lower.with_ranks(None).large:
            break
        quiver, word = lower.with_ranks(None), word + moves
    guess = quiver.with_ranks(_guessed_ranks(quiver))
    rest = word_of(Flood([quiver if guess.large else guess]).seek(_balanced, budget))
    return None if rest is None else word + rest


def _square_moves(store: Store, budget: Budget) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Close ``store`` under the moves at nodes with two arrows in. Yield the states, moves and children in batches."""
    done = 0
    while done < len(store):
        require(not (budget.spent or store.large))
        states = np.arange(done, min(len(store), done + chunk_size(store)))
        rows, moves = np.nonzero(store.matrices(states).sum(1) == 2)
        children = store.build(states[rows], moves)
        budget.charge(len(moves), len(states), store.nbytes)
        done += len(states)
        yield states[rows], moves, children


def _phases(quiver: Theory, budget: Budget) -> Store:
    store = Store([quiver])
    for _ in _square_moves(store, budget):
        pass
    return store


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
    if quiver.size > _MOST_NODES:
        return None
    found = ([tiling.white, tiling.black] for tiling in tilings(quiver.matrix, budget))
    return next((terms for terms in found if is_isolated_phase(quiver, terms)), None)


def _action(quiver: Theory, kernel: Any, loop: Any) -> Any:
    """Return the matrix by which a loop of square moves acts on the kernel of B, where the rule for ranks is linear."""
    word, image = items(loop, 2)
    vectors, end = np.array(kernel.tolist(), object), quiver
    require(len(items(word)) <= _LONGEST_LOOP)
    for k in numbers(word, quiver.size):
        require(end.matrix[:, k].sum() == 2)
        vectors[k] = end.matrix[:, k].astype(object) @ vectors - vectors[k]
        end = end.dualize([k])
    require(end.permuted(permutation(image, quiver.size)) == quiver)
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
    if quiver.large or (quiver.matrix.sum(0) != quiver.matrix.sum(1)).any():
        return False
    kernel, rows = _kernel(quiver), []
    for loop in items(loops):
        require(not budget.late)
        rows += _equations(_action(quiver, kernel, loop))
    # Square moves keep equal ranks, so if one line solves the equations, it is theirs.
    return (fmpz_mat(rows).rank() if rows else 0) == kernel.ncols() - 1


def _square_loops(quiver: Theory, budget: Budget) -> Iterator[list[list[int]]]:
    store = Store([quiver])
    for batch in _square_moves(store, budget):
        for state, k, child in zip(*(part.tolist() for part in batch), strict=True):
            there, back = [*store.word(state), k], store.word(child)
            if there != back and there[-2:] != [k, k]:
                image = store.theory(child).isomorphism(store.theory(state).dualize([k])) or []
                yield [there + [image[m] for m in reversed(back)], image]


def _forcing_loops(quiver: Theory, budget: Budget) -> list[Any] | None:
    kernel = _kernel(quiver)
    loops: list[Any] = []
    rows: list[Any] = []
    for loop in islice(_square_loops(quiver, budget), _MOST_LOOPS if kernel.ncols() > 1 else 0):
        for row in _equations(_action(quiver, kernel, loop)):
            if fmpz_mat([*rows, row]).rank() > len(rows):
                rows.append(row)
                loops += [loop] * (loop not in loops)
        if len(rows) == kernel.ncols() - 1 or budget.late:
            break
    return loops if len(rows) == kernel.ncols() - 1 else None


def _phase(dossier: Dossier, effort: Effort) -> tuple[list[int], Theory] | None:
    """Return a word from the root to a balanced quiver on the gauge nodes, and that quiver."""
    low, budget = dossier.plain or dossier, effort.portion(dossier.budget, dossier.theory.size, share=4)
    root = low.root
    if not root.large and _balanced(Store([root]), np.arange(1))[0]:
        return [], root
    if (
        len(set(dossier.theory.ranks or ())) == 1
        and not dossier.theory.has_frozen
        and dossier.theory.reversible
    ):
        return dossier.word, dossier.theory.with_ranks(None)
    word = balanced_member(low.theory, budget)
    return None if word is None else (low.word + word, low.theory.dualize(word))


def _tiling(dossier: Dossier, effort: Effort) -> list[list[int]] | None:
    return find_tiling(dossier.find(_phase, effort)[1], dossier.budget.portion(_TILING_STATES))


def _own_phases(dossier: Dossier, effort: Effort) -> Store:
    return _phases(dossier.find(_phase, effort)[1], dossier.budget.portion(_SOUGHT_PHASES))


def _forcing(dossier: Dossier, effort: Effort) -> list[Any] | None:
    return _forcing_loops(dossier.find(_phase, effort)[1], dossier.budget.portion(effort.states))


def _have_equal_ranks(pair: Pair, words: list[list[int]]) -> bool:
    """Whether each word leads to equal ranks. The words have been replayed on the quivers."""
    ends = pair.source, pair.target
    if not all(end.ranked and not end.has_frozen and end.reversible for end in ends):
        return False
    try:
        return all(
            len(set(end.dualize(word).ranks or ())) == 1 for end, word in zip(ends, words, strict=True)
        )
    except ForbiddenMove, TooManyDigits:
        return False


def witnesses(pair: Pair, effort: Effort) -> Iterator[Any]:
    sides = pair.dossiers(effort) if pair.plain(effort) else ()
    if not sides or not all(dossier.find(_phase, effort) for dossier in sides):
        return
    words, phases = map(list, zip(*(dossier.find(_phase, effort) for dossier in sides), strict=True))
    for side in (0, 1):
        if terms := sides[side].find(_tiling, effort):
            if sides[side].find(_own_phases, effort).find(phases[1 - side]) is not None:
                return
            loops = None if _have_equal_ranks(pair, words) else sides[1 - side].find(_forcing, effort)
            yield {"words": words, "side": side, "tiling": terms, "loops": loops}


def check(pair: Pair, witness: Any) -> str | None:
    words, side, terms, loops = fields(witness, "words", "side", "tiling", "loops")
    ends = [
        member(quiver, word, pair.budget) for quiver, word in zip(pair.quivers, items(words, 2), strict=True)
    ]
    ours, theirs = ends[number(side, 2)], ends[1 - side]
    equal = (
        _have_equal_ranks(pair, words) if loops is None else _forces_equal_ranks(theirs, loops, pair.budget)
    )
    if not (equal and is_isolated_phase(ours, terms)):
        return None
    phases = _phases(ours, pair.budget.portion(_CHECKED_PHASES))
    if phases.find(theirs) is not None:
        return None
    reason = (
        f"the {('first', 'second')[side]} is dual to a tiling of an isolated toric singularity with "
        f"{len(phases)} toric phase{'s' * (len(phases) > 1)}, and the other has a dual with equal ranks that is not one"
    )
    return reason if loops is None else pair.bare(reason)
