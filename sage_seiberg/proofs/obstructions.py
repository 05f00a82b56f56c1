"""Proofs that one quiver lacks a reddening sequence, a maximal green sequence, or some kind of member."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from sage_seiberg.core.store import Store
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs import toric
from sage_seiberg.proofs.criteria import ACYCLIC, CRITERIA, GREEN, MULTIPLE, cyclic_triangle, fingerprint
from sage_seiberg.proofs.dossier import lowered
from sage_seiberg.proofs.effort import SLOWLY
from sage_seiberg.proofs.witness import Unfounded, choice, fields, member, numbers, require
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget
from sage_seiberg.search.flood import Flood
from sage_seiberg.search.goals import word_of
from sage_seiberg.search.reddening import mutable_quiver, reddening, strong_components

_FIRST_STATES, _EFFORTS = 50, 7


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
        sage: proof = theories.del_pezzo(0).find_dual('acyclic').proof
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
            sage: theories.named('A30').find_dual('multiple_arrow').proof.theorem
            'dynkin'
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
            sage: Q = theories.del_pezzo(0)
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


def _telling(low: Theory, lacks: str, budget: Budget) -> Callable[[Store, np.ndarray], np.ndarray]:
    """Return the goal of a member with a cyclic triangle, or whose degrees tell against an acyclic member."""
    ours = fingerprint(low) if lacks == ACYCLIC else None

    def tells(quiver: Theory) -> bool:
        if budget.late or cyclic_triangle(quiver.matrix):
            return not budget.late
        return lacks == ACYCLIC and fingerprint(quiver) not in (ours, None)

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
        for name in "closed_surface", "finite_class", "degrees", "coxeter_root":
            yield from (
                (name, [], nodes, None)
                for nodes in [*parts, *(nodes for nodes in low.components() if nodes not in parts)]
            )
        return
    word = word_of(
        Flood([low]).seek(_telling(low, lacks, budget), budget.portion(states * 10 // max(10, low.size)))
    )
    if word is not None:
        yield "triangle", word, cyclic_triangle(low.dualize(word).matrix), None
        yield "degrees", word, everything, None
        yield "unsteady", [], everything, word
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
