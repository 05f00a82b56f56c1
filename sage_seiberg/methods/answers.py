"""What a pathfinder is, and how its claim becomes a checked answer."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from sage_seiberg.core.digits import TooManyDigits, headroom
from sage_seiberg.core.replay import replay
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.nodes import mismatch
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.goals import End, Exhausted, Found, word_of

if TYPE_CHECKING:
    from sage_seiberg.proofs.dossier import Pair
    from sage_seiberg.proofs.proof import Proof


class Pathfinder(Protocol):
    """A way to look for a word. It gets theories of one size and kind, and its claim is always checked."""

    def search(self, source: Theory, target: Theory, budget: Budget, labelled: int) -> Any:
        """Return moves that take ``source`` to ``target``, a ``Proof`` that none do, or ``None``."""


class Question:
    """Does a path lead from ``source`` to ``target``?"""

    def __init__(self, source: Theory, target: Theory, budget: Budget, labelled: int = False) -> None:
        self.source, self.target, self.budget, self.labelled = source, target, budget, labelled

    @cached_property
    def pair(self) -> Pair:
        """What the theorems know. A proof that was found from it costs nothing to check."""
        from sage_seiberg.proofs.dossier import Pair

        return Pair(self.source, self.target, self.budget.portion(), self.labelled)


class Method(Stored):
    """A pathfinder of this package, which also says how it ended."""

    def _decide(self, question: Question) -> tuple[End | Proof, str]:
        """Return a claim, and the name of the stage that makes it."""
        raise NotImplementedError

    def search(
        self, source: Theory, target: Theory, budget: Budget, labelled: int = False
    ) -> list[int] | None:
        r"""
        Return a word that takes ``source`` to ``target``, or ``None``. It is not yet replayed.

        EXAMPLES::

            sage: from sage_seiberg import Descent, theories
            sage: from sage_seiberg.search.budget import Budget
            sage: Q = theories.del_pezzo(0)
            sage: len(Descent().search(Q.theory, Q.seiberg_dual([0, 1]).theory, Budget()))
            2
        """
        return word_of(self._decide(Question(source, target, budget, labelled))[0])


class Outcome(NamedTuple):
    """An answer. After ``word``, node i of the source is node ``relabeling[i]`` of the target.

    ``final`` says of an "unknown" that no larger budget would change it.
    """

    status: str
    word: list[int] | None
    relabeling: list[int] | None
    reason: str
    explored: int
    expanded: int
    stage: str | None = None
    proof: Proof | None = None
    final: bool = False


def unknown(reason: str, budget: Budget, final: bool = False) -> Outcome:
    return Outcome("unknown", None, None, reason, budget.explored, budget.expanded, final=final)


def replayed(question: Question, word: Sequence[int], stage: str | None = None) -> Outcome:
    """Return "dual" if ``word`` really ends at the target. This is the only source of that answer."""
    budget = question.budget
    try:
        image = replay(question.source, word, question.target, question.labelled)
    except ValueError as error:
        return unknown(f"the pathfinder's word does not replay ({error})", budget)
    reason = f"a path of {len(word)} move{'' if len(word) == 1 else 's'} was replayed in exact integers"
    return Outcome("dual", list(word), image, reason, budget.explored, budget.expanded, stage)


def proved(question: Question, theorem: str, witness: Any, stage: str | None) -> Outcome:
    """Return "not_dual" if the theorem holds of the pair. This is the only source of that answer."""
    from sage_seiberg.proofs.proof import Proof

    budget, proof = question.budget, Proof(theorem, witness)._checked(question.pair)
    if proof is None:
        return unknown(budget.shortfall() if budget.late else "the pathfinder's proof does not hold", budget)
    return Outcome("not_dual", None, None, proof.reason, budget.explored, budget.expanded, stage, proof)


def conclusion(question: Question, claim: Any, stage: str | None) -> Outcome:
    """Check a pathfinder's claim."""
    source, target, budget = question.source, question.target, question.budget
    if isinstance(claim, Found):
        return replayed(question, claim.word, stage)
    if not claim:
        return unknown(budget.shortfall(), budget)
    if not isinstance(claim, Exhausted):
        return proved(question, claim.theorem, claim.witness, stage)
    paired = source.paired or target.paired
    if (source, target)[claim.side].reversible and not paired:
        return proved(question, "exhausted", list(claim), stage)
    cause = "vector-like pairs" if paired else "anomalous ranks"
    return unknown(
        f"there is no forward path (the search from the {('source', 'target')[claim.side]} ended after "
        f"{claim.size} member{'s' * (claim.size != 1)}), but with {cause} "
        "duality is directed; try the other direction, or is_dual_to",
        budget,
        final=True,
    )


def run(pathfinder: Any, source: Theory, target: Theory, budget: Budget, labelled: int = False) -> Outcome:
    """Run a pathfinder, and check what it finds."""
    question = Question(source, target, budget, labelled)
    if mismatch(source, target, labelled):
        return proved(question, "nodes", None, "nodes")
    for theory in (source, target) if source.large or target.large else ():
        headroom(theory.matrix)
    try:
        if getattr(type(pathfinder), "search", None) is Method.search:
            return conclusion(question, *pathfinder._decide(question))
        claim = pathfinder.search(source, target, budget, labelled)
    except TooManyDigits as error:
        return unknown(f"the search went astray: {error}", budget)
    if not (claim is None or isinstance(claim, End) or hasattr(claim, "theorem")):
        claim = Found(claim)
    return conclusion(question, claim, type(pathfinder).__name__)
