"""Checking a certificate of non-duality, whether its quivers are bare or have superpotentials."""

from sage_seiberg.core.model import Model
from sage_seiberg.formats.certificate import Refutation
from sage_seiberg.potentials.theorems import TheoryProof, checked
from sage_seiberg.proofs.proof import Proof
from sage_seiberg.search.budget import Budget


def rederived(claim: Refutation, budget: Budget) -> Proof:
    """Return the proof, with the reason that its two quivers give; raise ``ValueError`` if it does not hold."""
    ends = Model.of(claim.source), Model.of(claim.target)
    reason = checked(Proof(claim.theorem, claim.witness), *ends, claim.labelled, budget)
    if not reason:
        raise ValueError(
            budget.shortfall() if budget.late else "the proof does not hold for these two quivers"
        )
    bare = all(end.lineage is None and end.linear is None for end in ends)
    return (Proof if bare else TheoryProof)(claim.theorem, claim.witness, reason, int(claim.labelled))
