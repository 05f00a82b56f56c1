"""Joining two far seeds one cluster variable at a time.

An *anchor* is a node that is known to be the same cluster variable on both sides; the frozen nodes are the first.
The seeds that hold given variables are joined by the other moves (Cao and Li, arXiv:1803.05281), so an anchor never
moves again. Opening an anchor's row on both sides finds more anchors: its neighbours. Where no row opens, one is
guessed. A wrong guess shows when the two sides stop agreeing, and the search then goes back to an earlier choice.
"""

from collections.abc import Iterator
from itertools import count, islice, product

import numpy as np

from sage_seiberg.search.advice import Advice, followed
from sage_seiberg.search.campaign import Campaign
from sage_seiberg.search.goals import End, GaveUp
from sage_seiberg.search.guesses import guesses
from sage_seiberg.search.openings import NeverOpens, opening, openings
from sage_seiberg.search.sides import Means, Side, Verdicts
from sage_seiberg.search.trails import Trail, joined

Step = tuple[Side, Side, bool]  # both sides with more anchors, and whether there was a choice
_ROWS = 3  # that the second side may fail to open, before a guess is made
_STALLS = 4  # dead ends without a new record, after which an earlier choice may be the wrong one
_BLAME = 0.4  # the chance that going back stops at each of those
_STEP = 3  # what a step costs beside its moves, in moves for each node
_QUICK_DIVES = 2  # before the search for a reddening sequence gets a second round
_DIVES_A_ROUND = 8  # before it gets each further one
_FIRST_DIVE = 4  # steps for each node


def _opened(side: Side, column: int, word: np.ndarray | None) -> Side | None:
    moved = None if word is None else side.after(word)
    anchor = side.anchors[column] if column < len(side.anchors) else None
    return moved and moved.fixing(moved.rows[:, column], side.row_colours[column], anchor)


def _steps(ours: Side, theirs: Side, means: Means) -> Iterator[Step]:
    """One side opens the row that suits it, and the other tries each row of that colour."""
    ours.guesses = []
    for column, sign, word in islice(openings(ours, means), _ROWS if ours.rows.size else 0):
        if not (child := _opened(ours, column, word)):
            continue
        options, settled = np.flatnonzero(theirs.row_colours == ours.row_colours[column]), True
        for option in means.rng.permutation(options).tolist():
            if means.budget.spent:
                return
            try:
                other = _opened(theirs, option, opening(theirs, option, sign, means))
            except NeverOpens:
                continue
            settled &= other is not None
            if other and other.signature == child.signature:
                yield child, other, len(options) > 1
                settled = True
        if settled:
            return
    for child, other in guesses(ours, theirs, means):
        if child.signature == other.signature:
            yield child, other, True


def _dive(ours: Side, theirs: Side, means: Means) -> Iterator[Step | None]:
    """Search depth first, and yield each step, or ``None`` for a dead end."""
    stack, choices = [_steps(ours, theirs, means)], list[int]()
    record, stalls = len(ours.nodes), 0
    while True:
        step = next(stack[-1], None)
        if step is None:
            if not choices:
                return
            stalls += 1
            back = -1 if stalls % _STALLS else max(-len(choices), -1 - int(means.rng.geometric(_BLAME)))
            del stack[choices[back] :], choices[back:]
        elif left := len(step[0].nodes):
            choices += [len(stack)] * step[2]
            stack.append(_steps(step[0], step[1], means))
            if left < record:
                record, stalls = left, 0
        yield step


class _Start:
    """The seeds from which one side may begin.

    They are the user's own if that is tidy, the one where the guide comes to rest, and the tidiest so far. The guide's
    is made of regular grids, so it often has a short reddening sequence where the search for one fails on the others.
    """

    def __init__(self, campaign: Campaign, side: int, advice: Advice | None) -> None:
        self.campaign, self.side, self.advice = campaign, side, advice
        self.root = Trail(campaign.roots[side], side) if campaign.began_tidy(side) else None
        self.kinds = [self._own, self._rest, self._low] if advice else [self._own, self._low]
        self.seeds: list[Side] = []
        self.rest: Trail | None = None
        self.twisted: Side | None = None

    def _low(self) -> Trail:
        return self.campaign.trails[self.side]

    def _own(self) -> Trail:
        return self.root or self._low()

    def _rest(self) -> Trail:
        assert self.advice
        self.rest = self.rest or followed(self._own(), self.advice, self.campaign.budget, self.campaign.rng)
        return self.rest

    def _at(self, trail: Trail) -> Side:
        """A seed is kept with what the searches for its twist have found."""
        known = next((seed for seed in self.seeds if seed.trail.theory is trail.theory), None)
        self.seeds += [] if known else [Side.start(trail, self.campaign.labelled)]
        return known or self.seeds[-1]

    def seed(self, dive: int, means: Means) -> Side:
        """Return the seed for this dive. Once one seed has a Donaldson-Thomas map, the others get theirs from it."""
        for rounds, kind in product(range(1, means.rounds + 1), self.kinds):
            if not self.twisted and (seed := self._at(kind())).twist(means._replace(rounds=rounds)):
                self.twisted = seed
                if kind == self._rest:
                    return seed
        seed = self._at(self.kinds[dive // 2 % len(self.kinds)]())
        if self.twisted and not seed.twist(means._replace(rounds=0)):
            seed.inherit(self.twisted, self.twisted.trail.moves()[::-1] + seed.trail.moves())
        return seed


def dives(
    campaign: Campaign, advice: Advice | None = None, judge: Verdicts | None = None
) -> Iterator[Step | None]:
    """Yield the steps of ever longer dives. The moves must be reversible."""
    starts = [_Start(campaign, side, advice) for side in range(2)]
    for dive in count():
        rounds = 2 + (dive - _QUICK_DIVES) // _DIVES_A_ROUND
        if dive < _QUICK_DIVES and campaign.roots[0].ranked:
            rounds = 0  # a reddening sequence would negate the ranks, so few such quivers have one
        means = Means(campaign.budget, campaign.rng, rounds, judge)
        ours, theirs = (start.seed(dive, means) for start in starts[:: -1 if dive % 2 else 1])
        yield None
        if ours.signature == theirs.signature and len(ours.nodes):
            steps = _dive(ours, theirs, means._replace(rounds=1 + dive % 2))
            yield from islice(steps, (_FIRST_DIVE + dive) * campaign.size)


def matching(
    campaign: Campaign, advice: Advice | None = None, judge: Verdicts | None = None
) -> Iterator[End]:
    """Yield the whole word if a step has left no node free, and otherwise that it has not."""
    for step in dives(campaign, advice, judge):
        if step is None or len(step[0].nodes):
            yield GaveUp()
        else:
            source, target = sorted((step[0].trail, step[1].trail), key=lambda trail: trail.side)
            yield joined(source, [], target, campaign.labelled)


def advance(steps: Iterator[End], campaign: Campaign, share: int) -> End:
    """Take more steps, until they have cost as much as ``share`` moves."""
    budget = campaign.budget
    end: End = GaveUp()
    share += budget.explored
    while not end and budget.explored < share and not budget.spent:
        end = next(steps)
        share -= _STEP * campaign.size
    return end
