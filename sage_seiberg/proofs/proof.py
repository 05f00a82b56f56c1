"""A proof that two theories are not dual, and the table of theorems. doc/proofs.md states them."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any, NamedTuple

from sage_seiberg.core.digits import TooManyDigits
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs import acyclic, closure, nodes, separate
from sage_seiberg.proofs.dossier import Pair
from sage_seiberg.proofs.effort import SLOWLY, Effort
from sage_seiberg.proofs.witness import Unfounded
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget


class Theorem(NamedTuple):
    """``check`` tests every hypothesis on a pair and a witness, which is JSON data, and says why the two differ.

    ``witnesses`` proposes those that are worth checking. It is never trusted.
    """

    check: Callable[[Pair, Any], str | None]
    witnesses: Callable[[Pair, Effort], Iterable[Any]] = lambda pair, effort: [effort.name]


def _slow(module: str, check: str = "check", witnesses: str = "witnesses") -> Theorem:
    """Return a theorem that only the slow proofs try. An easy pair does not even import its module."""

    def find(name: str) -> Any:
        return resolve_name(f"sage_seiberg.proofs.{module}:{name}")

    return Theorem(
        lambda pair, witness: find(check)(pair, witness),
        lambda pair, effort: find(witnesses)(pair, effort) if effort == SLOWLY else [],
    )


THEOREMS = {  # cheapest first
    "nodes": Theorem(lambda pair, _: nodes.mismatch(pair.source, pair.target, pair.labelled)),
    "invariant": Theorem(separate.by_invariant, separate.differing),
    "acyclic": Theorem(acyclic.by_acyclic_members),
    "framings": _slow("framings"),
    "toric": _slow("toric"),
    "closure": Theorem(closure.by_closure),
    "reddening": _slow("donaldson_thomas", "by_existence", "existence_witnesses"),
    "dt_order": _slow("donaldson_thomas", "by_order", "order_witnesses"),
    "dt_growth": _slow("donaldson_thomas", "by_growth", "growth_witnesses"),
    "weak_forks": _slow("weak_forks"),
    "exhausted": Theorem(closure.by_exhaustion, lambda pair, effort: []),  # a search brings its witness
}


@dataclass(frozen=True)
class Proof(Stored):
    r"""
    The claim that a theorem parts two theories. ``reason`` is for people, and is never relied on.

    ``labelled`` says which nodes had to keep their labels: 0 for none, 1 for all, 2 for the frozen ones.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: theories.F0().find_dual_path(theories.del_pezzo(1)).proof.theorem
        'invariant'
    """

    theorem: str
    witness: Any = None
    reason: str = ""
    labelled: int = 0

    def _checked(self, pair: Pair) -> Proof | None:
        """Return this proof with the reason that the pair itself gives, or ``None`` if it does not hold."""
        if self.theorem not in THEOREMS:
            return None
        if self.theorem != "nodes" and nodes.mismatch(pair.source, pair.target, pair.labelled):
            return None  # the other theorems take the nodes to match
        try:
            reason = THEOREMS[self.theorem].check(pair, self.witness)
        except Unfounded, TooManyDigits:
            return None
        return Proof(self.theorem, self.witness, reason, int(pair.labelled)) if reason else None

    def verify(
        self, source: Any, target: Any, labelled: int = False, timeout: float | None = DEFAULT_TIMEOUT
    ) -> bool:
        r"""
        Return whether the theorem, derived anew from these two theories, says that they are not dual.

        INPUT:

        - ``source``, ``target`` -- two quivers, of which only the arrows, ranks and frozen nodes are read

        - ``labelled`` -- the nodes that must keep their labels, as in the attribute

        - ``timeout`` -- a proof that takes more seconds than this to check is not accepted

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: F0, dP1 = theories.F0(), theories.del_pezzo(1)
            sage: proof = F0.find_dual_path(dP1).proof
            sage: proof.verify(F0, dP1), proof.verify(F0, F0)
            (True, False)
        """
        source, target = (end if isinstance(end, Theory) else end.theory for end in (source, target))
        return self._checked(Pair(source, target, Budget(timeout=timeout), labelled)) is not None


def prove(pair: Pair, effort: Effort) -> Proof | None:
    """Return a proof by the first theorem that parts the pair, if any does."""
    for name, theorem in THEOREMS.items():
        if name != "nodes" and pair.overdue:
            break
        with suppress(Unfounded, TooManyDigits):
            for witness in theorem.witnesses(pair, effort):
                if proof := Proof(name, witness)._checked(pair):
                    return proof
    return None
