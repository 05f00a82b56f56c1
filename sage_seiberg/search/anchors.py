"""Joining two far seeds one cluster variable at a time.

An *anchor* is a node that is known to be the same cluster variable on both sides; the frozen nodes are the first.
The seeds that hold given variables are joined by the other moves (Cao and Li, arXiv:1803.05281), so an anchor never
moves again. Opening an anchor's row on both sides finds more anchors: its neighbours. Where no row opens, one is
guessed. A wrong guess shows when the two sides stop agreeing, and the search then goes back to an earlier choice.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from sage_seiberg.search.campaign import Campaign
from sage_seiberg.search.goals import End, GaveUp
from sage_seiberg.search.guesses import guesses
from sage_seiberg.search.openings import NeverOpens, opening, openings
from sage_seiberg.search.sides import Means, Side
from sage_seiberg.search.trails import Trail, joined

Step = tuple[Side, Side, bool]  # both sides with more anchors, and whether there was a choice
_ROWS = 3  # that the second side may fail to open, before a guess is made
_STALLS = 3  # dead ends without a new record, after which any earlier choice may be the wrong one
_STEP = 3  # what a step costs beside its moves, in moves for each node
_DIVES_A_ROUND = 8  # before the search for a reddening sequence gets one more round
_FIRST_DIVE = 4  # steps for each node


def _opened(side: Side, column: int, word: np.ndarray | None) -> Side | None:
    moved = None if word is None else side.after(word)
    anchor = side.anchors[column] if column < len(side.anchors) else None
    return moved and moved.fixing(moved.rows[:, column], side.row_colours[column], anchor)


def _steps(ours: Side, theirs: Side, means: Means) -> Iterator[Step]:
    """One side opens the row that suits it, and the other tries each row of that colour."""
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


def _dive(ours: Side, theirs: Side, labelled: int, means: Means) -> Iterator[End]:
    """Search depth first, and yield after each step."""
    stack, choices = [_steps(ours, theirs, means)], list[int]()
    record, stalls = len(ours.nodes), 0
    while True:
        step = next(stack[-1], None)
        end: End = GaveUp()
        if step is None:
            if not choices:
                return
            stalls += 1
            back = -1 if stalls % _STALLS else means.rng.integers(len(choices))
            del stack[choices[back] :], choices[back:]
        elif left := len(step[0].nodes):
            choices += [len(stack)] * step[2]
            stack.append(_steps(step[0], step[1], means))
            if left < record:
                record, stalls = left, 0
        else:
            source, target = sorted((step[0].trail, step[1].trail), key=lambda trail: trail.side)
            end = joined(source, [], target, labelled)
        yield end


class _Start:
    """The seeds from which one side may begin: the user's own if that is tidy, and the tidiest so far."""

    def __init__(self, campaign: Campaign, side: int) -> None:
        self.campaign, self.side = campaign, side
        root = Trail(campaign.roots[side], side)
        self.own = [Side.start(root, campaign.labelled)] if campaign.began_tidy(side) else []
        self.low: Side | None = None
        self.twisted: Side | None = None

    def seed(self, dive: int, means: Means) -> Side:
        """Return the seed for this dive. Once one seed has a Donaldson-Thomas map, the others get theirs from it."""
        trail = self.campaign.trails[self.side]
        if self.low is None or self.low.trail is not trail:
            self.low = Side.start(trail, self.campaign.labelled)
        seeds = [*self.own, self.low]
        for rounds in range(1, means.rounds + 1):
            for seed in seeds:
                if not self.twisted and seed.twist(means._replace(rounds=rounds)):
                    self.twisted = seed
        seed = seeds[dive // 2 % len(seeds)]
        if self.twisted and not seed.twist(means._replace(rounds=0)):
            seed.inherit(self.twisted, self.twisted.trail.moves()[::-1] + seed.trail.moves())
        return seed


def matching(campaign: Campaign) -> Iterator[End]:
    """Yield after each step of ever longer dives. The moves must be reversible."""
    starts = [_Start(campaign, side) for side in range(2)]
    for dive in count():
        means = Means(campaign.budget, campaign.rng, 2 + dive // _DIVES_A_ROUND)
        ours, theirs = (start.seed(dive, means) for start in starts[:: -1 if dive % 2 else 1])
        yield GaveUp()
        if ours.signature == theirs.signature and len(ours.nodes):
            steps = _dive(ours, theirs, campaign.labelled, means._replace(rounds=1 + dive % 2))
            yield from islice(steps, (_FIRST_DIVE + dive) * campaign.size)


def advance(steps: Iterator[End], campaign: Campaign, share: int) -> End:
    """Take more steps, until they have cost as much as ``share`` moves."""
    budget = campaign.budget
    end: End = GaveUp()
    share += budget.explored
    while not end and budget.explored < share and not budget.spent:
        end = next(steps)
        share -= _STEP * campaign.size
    return end
