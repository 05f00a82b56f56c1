"""A path between two toric phases that come without their superpotentials.

A consistent tiling is sought for each quiver, and square moves between the two are constructed.
"""

from fractions import Fraction

from sage_seiberg.core.potential import Toric
from sage_seiberg.core.tilings import Tiling
from sage_seiberg.search.campaign import Campaign
from sage_seiberg.search.goals import End, GaveUp
from sage_seiberg.search.straightening import meeting, oriented_like
from sage_seiberg.search.tiling_search import balanced, tilings
from sage_seiberg.search.trails import Trail, joined


def _start(campaign: Campaign, side: int) -> Trail | None:
    """Without ranks, the descent may have left a toric phase for a quiver with fewer arrows."""
    trails = Trail(campaign.roots[side], side), campaign.trails[side]
    return next((t for t in trails if not t.theory.large and balanced(t.theory.arrows)), None)


def toric_route(campaign: Campaign, share: int) -> End:
    """Return the whole word, if both sides are at tilings of one diagram."""
    budget, ours, theirs = campaign.budget, _start(campaign, 0), _start(campaign, 1)
    if not ours or not theirs:
        return GaveUp()

    def tiling_of(trail: Trail) -> Tiling | None:
        return next((t for t in tilings(trail.theory.arrows, budget.portion(share // 2)) if t.geometry), None)

    if not (first := tiling_of(ours)) or not (second := tiling_of(theirs)):
        return GaveUp()
    goal = oriented_like(*(Toric(t, Fraction(1), list(range(len(t.white)))) for t in (first, second)))
    if not goal or not (words := meeting(first, goal, 1, budget)):
        return GaveUp()
    # At a vector-like pair, which the quiver does not show, a square move is not its mutation.
    try:
        return joined(ours.then(words[0]), [], theirs.then(words[1]), campaign.labelled)
    except ValueError:
        return GaveUp()
