"""Proofs that one quiver lacks a reddening sequence, a maximal green sequence, or some kind of member."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.core.store import Store
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs import finite, toric, weak_forks
from sage_seiberg.proofs.acyclic import are_acyclic, companion_invariants
from sage_seiberg.proofs.dossier import lowered
from sage_seiberg.proofs.effort import SLOWLY
from sage_seiberg.proofs.surfaces import Surface
from sage_seiberg.proofs.twist import Twist
from sage_seiberg.proofs.witness import Unfounded, choice, fields, member, number, numbers, require
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget
from sage_seiberg.search.flood import Flood
from sage_seiberg.search.goals import word_of
from sage_seiberg.search.reddening import checked, mutable_quiver, reddening, strong_components

REDDENING, GREEN, ACYCLIC, MULTIPLE = (
    "reddening sequence",
    "maximal green sequence",
    "acyclic member",
    "member with a multiple arrow",
)
_MOST_TRIANGLES = 5000
_COMPANION_NODES, _COMPANION_BITS = 200, 64
_FIRST_STATES, _EFFORTS = 50, 7


def _is_cyclic(x: int, y: int, z: int) -> bool:
    """Whether the oriented triangle with these weights stays oriented under all mutations."""
    return min(x, y, z) > 1 and x * x + y * y + z * z - x * y * z <= 4


def cyclic_triangle(a: np.ndarray) -> list[int] | None:
    """Look for three nodes that span a mutation-cyclic quiver."""
    multiple = a > 1
    arrows = np.argwhere(np.triu(multiple)).tolist()
    triangles = ([i, j, k] for i, j in arrows for k in np.flatnonzero(multiple[j] & multiple[:, i]).tolist())
    for i, j, k in islice(triangles, _MOST_TRIANGLES):
        if _is_cyclic(int(a[i, j]), int(a[j, k]), int(a[k, i])):
            return [i, j, k]
    return None


def _triangle(quiver: Theory, data: Any, budget: Budget) -> str | None:
    require(quiver.size == 3)
    return (
        cyclic_triangle(quiver.matrix) and "an oriented triangle that every mutation keeps oriented"
    ) or None


def _connected_part(quiver: Theory) -> finite.Part:
    require(quiver.size > 2 and len(quiver.components()) == 1)
    return finite.parts(quiver)[0]


def _closed_surface(quiver: Theory, data: Any, budget: Budget) -> str | None:
    kind = _connected_part(quiver).kind
    if isinstance(kind, Surface) and kind.punctures == 1 and not kind.boundaries:
        return f"the quiver of a closed surface of genus {kind.genus} with one puncture"
    return (
        "a quiver of type X7" if isinstance(kind, Type) and (kind.letter, quiver.size) == ("X", 7) else None
    )


def _tiling(quiver: Theory, data: Any, budget: Budget) -> str | None:
    return "a phase of an isolated toric singularity" if toric.is_isolated_phase(quiver, data) else None


def _heavy_cycle(quiver: Theory, data: Any, budget: Budget) -> str | None:
    return "a subquiver with a multiple arrow out of every node" if (quiver.matrix > 1).any(1).all() else None


def _degrees(quiver: Theory, data: Any, budget: Budget) -> str | None:
    require(quiver.size <= _COMPANION_NODES and int(quiver.matrix.max()).bit_length() <= _COMPANION_BITS)
    fault = companion_invariants(quiver, values=False)
    return f"a subquiver with {fault}" if isinstance(fault, str) else None


def _finite_class(quiver: Theory, data: Any, budget: Budget) -> str | None:
    part = _connected_part(quiver)
    if (
        part.kind is None
        or part.is_dynkin
        or (isinstance(part.kind, Type) and part.kind.twist == 1 and part.kind.letter != "X")
    ):
        return None
    return f"a quiver of the finite mutation type {part}, which is neither Dynkin nor affine"


def _cyclic_core(quiver: Theory, data: Any, budget: Budget) -> str | None:
    require(2 < quiver.size <= weak_forks.MOST_NODES)
    found = weak_forks.core(quiver, 0, budget.portion(number(data, 1 << 20)))
    if found is None or are_acyclic(found.exact_matrices(np.arange(len(found)))).any():
        return None
    return f"a quiver whose class lies behind weak forks, but for {len(found)} members with oriented cycles"


def _periodic(quiver: Theory, data: Any, budget: Budget) -> str | None:
    word, turns = fields(data, "word", "order")
    found = checked(quiver, numbers(word, quiver.size), budget)
    if found is None or _connected_part(quiver).is_dynkin:
        return None
    order = Twist(quiver, *found, budget).order(number(turns, 1 << 12), patient=True)
    return (order and f"a quiver of infinite type whose DT map has order {order}") or None


def _dynkin(quiver: Theory, data: Any, budget: Budget) -> str | None:
    return "of finite type" if all(part.is_dynkin for part in finite.parts(quiver)) else None


class Criterion(NamedTuple):
    """``check`` describes a full subquiver of a member, if that shows the class to lack each of ``rules_out``."""

    check: Callable[[Theory, Any, Budget], str | None]
    rules_out: tuple[str, ...]


_ALL = REDDENING, GREEN, ACYCLIC
CRITERIA = {
    "triangle": Criterion(_triangle, _ALL),
    "closed_surface": Criterion(_closed_surface, _ALL),
    "tiling": Criterion(_tiling, _ALL),
    "heavy_cycle": Criterion(_heavy_cycle, (GREEN,)),
    "degrees": Criterion(_degrees, (ACYCLIC,)),
    "finite_class": Criterion(_finite_class, (ACYCLIC,)),
    "cyclic_core": Criterion(_cyclic_core, (ACYCLIC,)),
    "periodic": Criterion(_periodic, (ACYCLIC,)),
    "dynkin": Criterion(_dynkin, (MULTIPLE,)),
}


def describe(quiver: Theory, lacks: str, witness: Any, budget: Budget) -> str | None:
    """Say what the plain ``quiver`` has, if the witness shows that it has no ``lacks``."""
    name, word, nodes, data = fields(witness, "criterion", "word", "nodes", "data")
    criterion, nodes = choice(name, CRITERIA), numbers(nodes, quiver.size)
    require(lacks in criterion.rules_out and 0 < len(set(nodes)) == len(nodes) and not quiver.valued)
    # Maximal green sequences do not pass to mutations, and a multiple arrow may lie outside a subquiver.
    require(not word or name != "heavy_cycle")
    require(len(nodes) == quiver.size or name != "dynkin")
    found = criterion.check(member(quiver, word, budget).permuted(nodes), data, budget)
    verb = "is" if name == "dynkin" else "has a dual that contains" if word else "contains"
    return found and f"{verb} {found}"


@dataclass(frozen=True)
class Obstruction(Stored):
    r"""
    The claim that a quiver has no ``lacks``. ``reason`` is for people, and is never relied on.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: proof = theories.named('Markov').find_dual('acyclic').proof
        sage: proof.lacks, proof.theorem
        ('acyclic member', 'triangle')
    """

    lacks: str
    witness: Any
    reason: str = ""

    @property
    def theorem(self) -> str:
        r"""
        The name of the criterion.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.named('X7').find_dual('acyclic').proof.theorem
            'closed_surface'
        """
        return str(self.witness["criterion"])

    def verify(self, quiver: Any, timeout: float | None = DEFAULT_TIMEOUT) -> bool:
        r"""
        Return whether the claim, derived anew, holds of the quiver on the gauge nodes.

        INPUT:

        - ``quiver`` -- a :class:`.SeibergQuiver`

        - ``timeout`` -- a proof that takes more seconds than this to check is not accepted

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver, theories
            sage: Q = theories.named('Markov')
            sage: proof = Q.find_dual('acyclic').proof
            sage: proof.verify(Q), proof.verify(SeibergQuiver(['A', 3]))
            (True, False)
        """
        theory = quiver if isinstance(quiver, Theory) else quiver.theory
        plain = theory.has_gauge and mutable_quiver(theory)
        return bool(plain and _checked(plain, self.lacks, self.witness, Budget(timeout=timeout)))


def _checked(quiver: Theory, lacks: str, witness: Any, budget: Budget) -> Obstruction | None:
    try:
        found = describe(quiver, lacks, witness, budget)
    except Unfounded:
        return None
    return Obstruction(lacks, witness, f"there is no {lacks}: the quiver {found}") if found else None


def _telling(lacks: str, budget: Budget) -> Callable[[Store, np.ndarray], np.ndarray]:
    """Return the goal of a member in which a triangle, or the lack of degrees, can be seen."""

    def tells(quiver: Theory) -> bool:
        if budget.late or cyclic_triangle(quiver.matrix):
            return not budget.late
        small = lacks == ACYCLIC and quiver.size <= _COMPANION_NODES and not quiver.large
        return small and isinstance(companion_invariants(quiver, values=False), str)

    def goal(store: Store, states: np.ndarray) -> np.ndarray:
        first = next((state for state in states.tolist() if tells(store.theory(state))), -1)
        return states == first

    return goal


def _candidates(
    low: Theory, lacks: str, effort: int, budget: Budget
) -> Iterator[tuple[str, list[int], Any, Any]]:
    """Yield criteria worth checking, each with a word from ``low``, the nodes of a subquiver, and its data."""
    everything, states = list(range(low.size)), _FIRST_STATES << 2 * effort
    if lacks == MULTIPLE:
        yield from [("dynkin", [], everything, None)] * (not effort)
        return
    parts = [nodes.tolist() for nodes in strong_components(low.matrix) if len(nodes) > 2]
    if not effort:
        yield "triangle", [], cyclic_triangle(low.matrix), None
        for name in "closed_surface", "finite_class", "degrees":
            yield from ((name, [], nodes, None) for nodes in (*parts, everything))
        return
    word = word_of(
        Flood([low]).seek(_telling(lacks, budget), budget.portion(states * 10 // max(10, low.size)))
    )
    if word is not None:
        yield "triangle", word, cyclic_triangle(low.dualize(word).matrix), None
        yield "degrees", word, everything, None
    for nodes in parts:
        part = low.permuted(nodes)
        if (word := toric.balanced_member(part, budget.portion(states // 4))) is not None:
            terms = toric.find_tiling(part.dualize(word), budget.portion(states))
            yield "tiling", [nodes[k] for k in word], nodes, terms
    for nodes in low.components() if lacks == ACYCLIC else ():
        yield "cyclic_core", [], nodes, min(states, SLOWLY.states)
        if effort < 3 and (found := reddening(low.permuted(nodes), budget, effort)):
            yield "periodic", [], nodes, {"word": found.word, "order": 2 * len(nodes) + 64}


def obstruction(
    quiver: Theory, descent: list[int], low: Theory, lacks: str, effort: int, budget: Budget
) -> Obstruction | None:
    """Look for a proof that the plain ``quiver``, which ``descent`` takes to ``low``, has no ``lacks``.

    Each effort from 0 up tries other things, at about four times the cost.
    """
    if quiver.valued:
        return None
    if lacks == GREEN and not effort:
        cycle = max(strong_components(quiver.matrix > 1), key=len).tolist()
        witness = {"criterion": "heavy_cycle", "word": [], "nodes": cycle, "data": None}
        if found := _checked(quiver, lacks, witness, budget):
            return found
    for name, word, nodes, data in _candidates(low, lacks, effort, budget):
        witness = {"criterion": name, "word": word, "nodes": nodes, "data": data}
        if _checked(low, lacks, witness, budget):
            return _checked(quiver, lacks, witness | {"word": descent + word}, budget)
        if budget.spent:
            break
    return None


def obstructions(theory: Theory, lacks: str, budget: Budget) -> Iterator[Obstruction | None]:
    """Yield what each effort finds, for the quiver on the gauge nodes."""
    if theory.has_gauge and not theory.valued:
        quiver = mutable_quiver(theory)
        low, descent = lowered(quiver, budget)
        for effort in range(_EFFORTS):
            yield obstruction(quiver, descent, low, lacks, effort, budget)
