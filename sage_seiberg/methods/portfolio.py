r"""
The pathfinders that go beyond the paper: ``descent``, ``guided`` and ``auto``. Each runs a part of the table of stages.

EXAMPLES::

    sage: from sage_seiberg import Descent, SeibergQuiver
    sage: Q = SeibergQuiver(['D', 30])
    sage: other = Q.seiberg_dual([7 * k^2 % 30 for k in range(200)] + list(range(30)))
    sage: Q.find_dual_path(other, method=Descent()).status
    'dual'
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, ClassVar

from sage_seiberg.methods.answers import Method, Question
from sage_seiberg.methods.stages import STAGES, Attempt, Stage
from sage_seiberg.search.goals import End, Exhausted, Found, GaveUp
from sage_seiberg.search.shorten import shorten

if TYPE_CHECKING:
    from sage_seiberg.proofs.proof import Proof

    Claim = tuple[End | Proof, Stage | None]


def _run_round(attempt: Attempt, stages: Iterable[Stage], round: int) -> Claim:
    attempt.round = round
    for stage in stages:
        if round in stage.rounds and stage.applies(attempt):
            claim = stage.run(attempt, stage.allowance(attempt.size, round))
            if claim:
                return claim, stage
            if round and attempt.budget.spent:
                break
    return GaveUp(), None


class Portfolio(Method):
    """Rounds of ``stages``, until one of them makes a claim or the budget is spent."""

    stages: ClassVar[tuple[Stage, ...]]

    def _decide(self, question: Question) -> tuple[End | Proof, str]:
        attempt = Attempt(question, self)
        claim, stage = _run_round(attempt, self.stages, 0)
        if not (claim or question.budget.spent):
            with question.budget.progress_bar():
                claim, stage = self._later_rounds(attempt)
        if stage is None:
            return claim, ""
        if isinstance(claim, Exhausted) and not attempt.reversible:
            # Where moves are one-way that proves nothing, but a theorem may.
            for other in self.stages:
                if other.kind == "proof" and (proof := other.run(attempt, 0)):
                    return proof, other.name
        if isinstance(claim, Found) and not (stage.direct or question.source.large or question.target.large):
            claim = Found(shorten(question.source, claim.word, question.budget, question.labelled))
        return claim, stage.name

    def _later_rounds(self, attempt: Attempt) -> Claim:
        """Further cores repeat the searches with other random numbers."""
        jobs = [(attempt, self.stages)]
        for stream in range(1, attempt.budget.cores):
            other = Attempt(attempt.question, self, stream)
            other.trails, other.bottoms = list(attempt.trails), attempt.bottoms
            jobs.append((other, Descent.stages))
        for round in count(1):
            if len(jobs) == 1:
                claims = [_run_round(*jobs[0], round)]
            else:
                from joblib import Parallel, delayed

                claims = Parallel(len(jobs), require="sharedmem")(
                    delayed(_run_round)(*job, round) for job in jobs
                )
            claim = max(claims, key=lambda claim: bool(claim[0]))
            idle = not any(round + 1 < stage.rounds.stop and stage.applies(attempt) for stage in self.stages)
            if claim[0] or idle or attempt.budget.spent:
                break
        return claim


@dataclass(frozen=True)
class Descent(Portfolio):
    r"""
    The best search with no network and no theorems.

    EXAMPLES::

        sage: from sage_seiberg import Descent, theories
        sage: Q = theories.named('C3/Z4xZ4')
        sage: len(Q.seiberg_path_to(Q.seiberg_dual([0, 5, 2, 7]), method=Descent()))
        4
    """

    stages = tuple(stage for stage in STAGES if stage.kind == "search")


@dataclass(frozen=True)
class Guided(Portfolio):
    r"""
    The searches of :class:`Descent`, with the judge to choose anchors, and from the first round on the guide.

    INPUT:

    - ``checkpoint`` -- a file or folder that ``train("guide", ...)`` wrote; by default the shipped weights
    - ``judge`` -- the same for ``train("judge", ...)``, the network that chooses the anchors

    EXAMPLES::

        sage: from sage_seiberg import Guided, theories
        sage: Q = theories.named('Gr(4,10)')
        sage: other = Q.seiberg_dual([5, 0, 9, 3, 14, 7, 2, 11, 6, 1, 13, 8, 4, 10, 12])
        sage: Q.find_dual_path(other, method=Guided()).status
        'dual'
    """

    checkpoint: str | os.PathLike[str] | None = None
    judge: str | os.PathLike[str] | None = None
    stages = tuple(
        stage.early() if stage.kind == "guide" else stage for stage in STAGES if stage.kind != "proof"
    )

    def __post_init__(self) -> None:
        for kind, path in ("guide", self.checkpoint), ("judge", self.judge):
            if path is not None:
                from sage_seiberg.networks import checkpoints

                checkpoints.read(checkpoints.locate(kind, path), kind)


@dataclass(frozen=True)
class Auto(Guided):
    r"""
    The default: every stage, with the proofs that there is no path.

    INPUT:

    - ``checkpoint``, ``judge`` -- as for :class:`Guided`

    EXAMPLES::

        sage: from sage_seiberg import Auto, theories
        sage: theories.named('F0').find_dual_path(theories.del_pezzo(1), method=Auto()).status
        'not_dual'
    """

    stages = STAGES
