"""The table of stages: all that ``auto`` does, in the order in which it does it.

Round 0 runs once, and is cheap. In each later round a stage gets twice the share that it had in the one before.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from sage_seiberg.core.theory import Labelled
from sage_seiberg.methods.answers import Question
from sage_seiberg.proofs.effort import QUICKLY, SLOWLY, Effort
from sage_seiberg.search.campaign import DOWNHILL, LOWEST_FIRST, Campaign
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.goals import End, GaveUp, first
from sage_seiberg.search.routes import rename
from sage_seiberg.search.swarm import Swarm
from sage_seiberg.search.trails import Trail, joined

if TYPE_CHECKING:
    from sage_seiberg.proofs.proof import Proof

TINY, WIDE = 5, 14  # up to TINY nodes, best-first searches do; from WIDE on, commuting moves drown them
NEARBY = (1.0, 2.0, 100.0, 0.0)  # cheap level moves find the shortcuts that a pure descent passes by
BEAM_ENERGIES = (Energy(1.0, 0.1, 0.0), Energy(0.5, 0.01, 1.0))
WALKERS, STRIDES, PATIENCE = 4, 40, 30  # on each side at most; for each walker; without a new low
GRID, FEWEST, MOST = 30, 1.5, 3.6  # a construction's least nodes, and its arrows for each
FAVOUR = 4  # times the anchors' share, between two constructions
JUDGED = 40  # nodes; below this, wrong guesses cost less than loading the judge
SHORT_DESCENT = 20_000  # moves; a cascade can be exponentially long
LAST_DOUBLING = 20


class Attempt(Campaign):
    """A campaign with what the stages need to know of its question and its method."""

    def __init__(self, question: Question, method: Any, stream: int = 0) -> None:
        super().__init__(question.source, question.target, question.budget, question.labelled, stream)
        self.question, self.method, self.round = question, method, 0
        self.swarm: Swarm | None = None
        self.dives: Iterator[End] | None = None


class Stage(NamedTuple):
    """``share`` is about how many quivers the stage may try in its first round, for a number of nodes.

    ``kind`` says which methods have it. A stage that is ``direct`` finds words that need no shortening.
    """

    name: str
    rounds: range
    applies: Callable[[Attempt], bool]
    run: Callable[[Attempt, int], End | Proof]
    share: Callable[[int], int] = lambda size: 0
    kind: Literal["search", "proof", "guide"] = "search"
    direct: bool = False

    def allowance(self, size: int, round: int) -> int:
        return self.share(size) << min(round - self.rounds.start, LAST_DOUBLING)

    def early(self) -> Stage:
        """Return this stage as it would be had it begun in round 1."""
        share, halvings = self.share, self.rounds.start - 1
        return self._replace(rounds=_from(1), share=lambda size: share(size) >> halvings)


@dataclass(frozen=True)
class Proving:
    effort: Effort

    def __call__(self, attempt: Attempt, share: int) -> End | Proof:
        from sage_seiberg.proofs.proof import prove

        return prove(attempt.question.pair, self.effort) or GaveUp()


def _lower_down(attempt: Attempt, share: int) -> End:
    """The descent comes before the proofs here, since those would take the big integers down once more."""
    return (GaveUp() if attempt.large else attempt.best_first(DOWNHILL, share)) or attempt.fall(SHORT_DESCENT)


def _big_search(attempt: Attempt, share: int) -> End:
    return attempt.best_first(DOWNHILL, share, lazy=False) or attempt.fall()


def _annealing(attempt: Attempt, share: int) -> End:
    """Later rounds cool more often as well as longer, each time by the next recipe."""
    repeats = (1 + attempt.round) // 2
    return first(attempt.anneal(attempt.round - 1 + repeat, share // repeats) for repeat in range(repeats))


def _beam(attempt: Attempt, share: int) -> End:
    return attempt.beam(BEAM_ENERGIES[attempt.round % 2], share // attempt.size, attempt.size // 3 + 4)


def _both_tidy(attempt: Attempt) -> bool:
    return attempt.began_tidy(0) and attempt.began_tidy(1)


def _constructions(attempt: Attempt) -> bool:
    """Return whether both quivers began large, tidy and like grids. No energy leads from one such to another."""
    grids = (FEWEST < root.arrows.sum() / attempt.size < MOST for root in attempt.roots)
    return attempt.size >= GRID and _both_tidy(attempt) and all(grids)


def _guided(attempt: Attempt, share: int) -> End:
    from sage_seiberg.networks.guide.advice import Guide

    attempt.swarm = attempt.swarm or Swarm(attempt, Guide(attempt.method.checkpoint).advice, PATIENCE)
    way_down = 0 if _both_tidy(attempt) else 8 * attempt.size
    return attempt.swarm.run(min(share // STRIDES, WALKERS), max(share, way_down))


def _anchors(attempt: Attempt, share: int) -> End:
    """A method that has the guide's stage lends the anchors its networks too."""
    from sage_seiberg.search.anchors import advance, matching

    if not attempt.dives and any(stage.kind == "guide" for stage in attempt.method.stages):
        from sage_seiberg.networks.guide.advice import Guide
        from sage_seiberg.networks.judge.verdicts import Judge

        judge = Judge(attempt.method.judge) if attempt.size >= JUDGED else None
        attempt.dives = matching(attempt, Guide(attempt.method.checkpoint).advice, judge)
    attempt.dives = attempt.dives or matching(attempt)
    return advance(attempt.dives, attempt, share * (FAVOUR if _constructions(attempt) else 1))


def _anchorable(attempt: Attempt) -> bool:
    """Unless they are two constructions, quivers wait until the other stages have tried to tidy them."""
    return (
        attempt.size >= WIDE
        and (attempt.round > 3 or (_both_tidy(attempt) and attempt.round > 1) or _constructions(attempt))
        and attempt.reversible
        and not attempt.large
        and attempt.labelled != Labelled.ALL
    )


def _long_enough(attempt: Attempt) -> bool:
    """Between two constructions, round 1 lasts as long as two rounds do otherwise."""
    return attempt.round == 3 or _constructions(attempt)


def _flips(attempt: Attempt, share: int) -> End:
    from sage_seiberg.methods.surfaces import surface_route

    return surface_route(*attempt.roots, attempt.budget, attempt.labelled)


def _square_moves(attempt: Attempt, share: int) -> End:
    from sage_seiberg.search.toric_route import toric_route

    return toric_route(attempt, share)


def _flattening(attempt: Attempt, share: int) -> End:
    from sage_seiberg.search.layers import product_route

    return product_route(*attempt.roots, attempt.labelled)


def _wide_and_unframed(attempt: Attempt) -> bool:
    plain = attempt.reversible and not (attempt.large or attempt.roots[0].has_frozen)
    return attempt.size >= WIDE and plain and attempt.labelled != Labelled.ALL


def _renaming(attempt: Attempt, share: int) -> End:
    """Reach the target in any labels, and then move the labels into place."""
    source, target = attempt.roots
    word = attempt.method.search(source, target, attempt.budget.portion())
    image = word is not None and source.dualize(word).isomorphism(target)
    swaps = rename(target, image) if image else None
    return GaveUp() if swaps is None else joined(Trail(source, 0), word + swaps, Trail(target, 1), True)


def _from_the_roots(attempt: Attempt, share: int) -> End:
    """The other stages may miss a way; this one would in the end find any."""
    fresh = Campaign(*attempt.roots, attempt.budget, attempt.labelled)
    return fresh.best_first(DOWNHILL, share * (1 if attempt.reversible else 4), lazy=False)


def _nearby(size: int) -> int:
    return 200 if size < WIDE else 25


def _lowest(size: int) -> int:
    return 100_000 // size**2 + 100


def _always(attempt: Attempt) -> bool:
    return True


def _compiled(least_size: int = 0) -> Callable[[Attempt], bool]:
    return lambda attempt: attempt.size >= least_size and not attempt.large


def _at(round: int) -> range:
    return range(round, round + 1)


def _from(round: int) -> range:
    return range(round, 1 << 62)


# fmt: off
STAGES = (
    Stage("nearby", _at(0), _compiled(), lambda a, share: a.best_first(NEARBY, share), _nearby, direct=True),
    Stage("big integers", _at(0), lambda a: a.large, Attempt.shrink, lambda size: 2000),
    Stage("nearby, lower down", _at(0), lambda a: a.moved or a.large, _lower_down, _nearby),
    Stage("quick proofs", _at(0), _always, Proving(QUICKLY), kind="proof"),
    Stage("surface", _at(0), _compiled(10), _flips, direct=True),
    Stage("product", _at(0), _wide_and_unframed, _flattening),
    Stage("small class", _at(0), _compiled(), lambda a, share: a.best_first(DOWNHILL, share, False), lambda size: 200),
    Stage("steepest descent", _at(0), _always, lambda a, share: a.fall()),
    Stage("tiling", range(1, 4), _wide_and_unframed, _square_moves, lambda size: 200 * size),
    Stage("slow proofs", range(2, 4), _long_enough, Proving(SLOWLY), kind="proof"),
    Stage("renaming", _at(3), lambda a: a.labelled == Labelled.ALL and a.reversible, _renaming),
    Stage("big search", _from(1), lambda a: a.large, _big_search, lambda size: 200),
    Stage("anchors", _from(1), _anchorable, _anchors, lambda size: 6 * size**2),
    Stage("beam", _from(1), _compiled(TINY + 1), _beam, lambda size: 8 * size),
    Stage("annealing", _from(1), _compiled(TINY + 1), _annealing, lambda size: 300 * size),
    Stage("guide", _from(2), _compiled(WIDE), _guided, lambda size: 80, "guide"),
    Stage("lowest first", _from(1), _compiled(), lambda a, share: a.best_first(LOWEST_FIRST, share), _lowest),
    Stage("from the roots", _from(1), _compiled(), _from_the_roots, lambda size: _lowest(size) // 8),
)
# fmt: on


def cost(size: int, last: int) -> int:
    """Return about how many quivers the rounds from 1 to ``last`` may try."""
    return sum(s.allowance(size, r) for r in range(1, last + 1) for s in STAGES if r in s.rounds)
