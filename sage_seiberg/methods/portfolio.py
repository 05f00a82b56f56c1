r"""
The pathfinders that go beyond the paper: ``descent``, ``guided`` and ``auto``.

All three try a short downhill search first. Then they run rounds of stages, each round twice as costly as the last.

EXAMPLES::

    sage: from sage_seiberg import Descent, SeibergQuiver
    sage: Q = SeibergQuiver(['D', 30])
    sage: other = Q.seiberg_dual([7 * k^2 % 30 for k in range(200)] + list(range(30)))
    sage: Q.find_dual_path(other, method=Descent()).status
    'dual'
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, count

from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.beam import Score
from sage_seiberg.search.best_first import grow_best_first
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.descent import DOWNHILL, Campaign, Trail, first, joined
from sage_seiberg.search.energy import Energy
from sage_seiberg.search.routes import rename
from sage_seiberg.search.shorten import shorten
from sage_seiberg.search.swarm import Swarm

Word = list[int] | None
_WALKERS, _BEAM_FROM = 4, 3  # on each side, at most; the first round with a guided beam
_BATH = Energy(1.5, -0.04, 0.0)  # it likes triangles, so that the walkers of a lattice gather on few quivers
_BATH_FROM, _BATH_NODES = 2, 10  # the first round, and the least size, with a swarm in a heat bath
_QUICK_STATES = 200
_QUICK_COSTS = (1.0, 2.0, 100.0, 0.0)  # cheap level moves find the shortcuts that a pure descent passes by
_RENAMING_AT, _SLOW_PROOFS_AT = 2, 3  # the rounds before which these run
_NETWORK_FROM, NETWORK_NODES = 4, 14  # the round, and the least size, at which ``auto`` loads the guide


def _quick_states(size: int) -> int:
    """Many moves of a large quiver commute, so a search that has not met at once would only wander."""
    return _QUICK_STATES if size < NETWORK_NODES else _QUICK_STATES // 8


class Refuted(Exception):
    """A theorem has ended the search. The message is the reason."""


@dataclass(frozen=True)
class Descent:
    r"""
    The best search with no network: beams, annealing and a swarm on hand-made energies, and search-free routes.

    EXAMPLES::

        sage: from sage_seiberg import Descent, theories
        sage: Q = theories.named('C3/Z4xZ4')
        sage: len(Q.seiberg_path_to(Q.seiberg_dual([0, 5, 2, 7]), method=Descent()))
        4
    """

    def search(self, source: Theory, target: Theory, budget: Budget, labelled: bool = False) -> Word:
        r"""
        Return a word that takes ``source`` to ``target``, or ``None``.

        This is what ``find_dual_path`` calls, before it replays the word.

        EXAMPLES::

            sage: from sage_seiberg import Descent, theories
            sage: from sage_seiberg.search.budget import Budget
            sage: Q = theories.del_pezzo(0)
            sage: len(Descent().search(Q.theory, Q.seiberg_dual([0, 1]).theory, Budget()))
            2
        """
        if not (source.large or target.large):
            store = Store((source, target), labelled)
            grow_best_first(store, budget.portion(_quick_states(source.size)), _QUICK_COSTS, lazy=True)
            word = store.joined_word()
            if word is not None:
                return word
        campaign = Campaign(source, target, budget, labelled)
        word = first(self._opening(campaign))
        if word is None and budget.closed is None:
            word = self._rounds(campaign)
        if word is None and budget.closed and not (source.reversible and target.reversible):
            self._prove(campaign, slowly=True)
        if word is None or source.large or target.large:
            return word
        return shorten(source, word, budget, labelled)

    def _opening(self, campaign: Campaign) -> Iterator[Word]:
        yield campaign.shrink(2000)
        if campaign.small and campaign.moved:
            yield campaign.best_first(DOWNHILL, _quick_states(campaign.size))
        yield campaign.fall(20_000)
        self._prove(campaign, slowly=False)
        if campaign.small:
            yield campaign.best_first(DOWNHILL, _QUICK_STATES, lazy=False)
        yield campaign.fall()
        if campaign.small:
            yield from map(campaign.settle, campaign.bottoms)

    def _prove(self, campaign: Campaign, slowly: bool) -> None:
        """Raise :class:`Refuted` if a theorem applies."""

    def _rounds_of(self, campaign: Campaign) -> Iterator[Iterator[Word]]:
        """Yield each round's stages."""
        swarm = None
        for level in count():
            stages = campaign.round(level)
            if level >= _BATH_FROM and campaign.small and campaign.size >= _BATH_NODES:
                swarm = swarm or Swarm(campaign, _BATH.advice, patience=40)
                stages = chain(stages, _bathed(swarm, level))
            yield stages

    def _by_renaming(self, campaign: Campaign) -> Word:
        """Reach the target in any labels, and then move the labels into place."""
        source, target = campaign.roots
        reversible = source.reversible and target.reversible
        word = self.search(source, target, campaign.budget.portion()) if reversible else None
        image = word is not None and source.dualize(word).isomorphism(target)
        swaps = rename(target, image) if image else None
        if word is None or swaps is None:
            return None
        return joined(Trail(source, 0), word + swaps, Trail(target, 1), labelled=True)

    def _rounds(self, campaign: Campaign) -> Word:
        budget = campaign.budget
        with budget.progress_bar():
            campaigns = [campaign, *(campaign.copy(stream) for stream in range(1, budget.cores))]
            rounds = [self._rounds_of(campaign), *map(Descent()._rounds_of, campaigns[1:])]
            for level in count():
                if level == _SLOW_PROOFS_AT:
                    self._prove(campaign, slowly=True)
                if level == _RENAMING_AT and campaign.labelled and (word := self._by_renaming(campaign)):
                    return word
                stages = [next(own) for own in rounds]
                word = first(_in_threads(campaigns, stages) if campaigns[1:] else [campaign.run(stages[0])])
                if word is not None or budget.spent or budget.closed:
                    return word
        return None


def _bathed(swarm: Swarm, level: int) -> Iterator[Word]:
    """Yield the result of the swarm in a heat bath, which has fewer walkers on a larger quiver."""
    yield swarm.run(min(32, 1 + (1 << 16) // swarm.campaign.size**2), 8 << min(level, 20))


def _in_threads(campaigns: list[Campaign], stages: list[Iterator[Word]]) -> list[Word]:
    from joblib import Parallel, delayed

    jobs = (delayed(campaign.run)(own) for campaign, own in zip(campaigns, stages, strict=True))
    words: list[Word] = Parallel(len(campaigns), require="sharedmem")(jobs)
    return words


@dataclass(frozen=True)
class Guided(Descent):
    r"""
    The best search with a network: each round opens with walkers and a beam that the guide steers.

    INPUT:

    - ``checkpoint`` -- a file or folder that ``train("guide", ...)`` wrote; by default the shipped weights

    EXAMPLES::

        sage: from sage_seiberg import Guided, theories
        sage: Q = theories.named('Gr(4,10)')
        sage: other = Q.seiberg_dual([5, 0, 9, 3, 14, 7, 2, 11, 6, 1, 13, 8, 4, 10, 12])
        sage: Q.find_dual_path(other, method=Guided()).status
        'dual'
    """

    checkpoint: str | os.PathLike[str] | None = None

    def __post_init__(self) -> None:
        if self.checkpoint is not None:
            from sage_seiberg.networks import checkpoints

            checkpoints.read(checkpoints.locate("guide", self.checkpoint), "guide")

    def _rounds_of(self, campaign: Campaign) -> Iterator[Iterator[Word]]:
        swarm = None
        for level, stages in enumerate(super()._rounds_of(campaign)):
            if campaign.small and self._consults(level, campaign.size):
                from sage_seiberg.networks.guide.model import guide_advice

                guide = guide_advice(self.checkpoint)
                swarm = swarm or Swarm(campaign, guide, patience=10)
                stages = chain(_steered(swarm, guide.score, level), stages)
            yield stages

    def _consults(self, level: int, size: int) -> bool:
        return size > 5


def _steered(swarm: Swarm, score: Score, level: int) -> Iterator[Word]:
    """Yield the results of the stages that the guide steers. The beam looks past moves that the walkers avoid."""
    size, effort = swarm.campaign.size, 2 ** min(level, 20)
    yield swarm.run(min(effort, _WALKERS), max(20 * effort, 3 * size))
    if level >= _BEAM_FROM:
        yield swarm.campaign.beam(score, effort // 2, size // 2 + 2)


@dataclass(frozen=True)
class Auto(Guided):
    r"""
    The default: descent, proofs that there is no path, and for a large hard pair the guide.

    INPUT:

    - ``checkpoint`` -- as for :class:`Guided`

    EXAMPLES::

        sage: from sage_seiberg import Auto, theories
        sage: theories.named('F0').find_dual_path(theories.del_pezzo(1), method=Auto()).status
        'not_dual'
    """

    def _prove(self, campaign: Campaign, slowly: bool) -> None:
        from sage_seiberg.proofs.separate import separate, separate_slowly

        source, target = campaign.roots
        reason = (separate_slowly if slowly else separate)(source, target, campaign.budget.portion())
        if reason:
            raise Refuted(reason)

    def _consults(self, level: int, size: int) -> bool:
        return level >= _NETWORK_FROM and size >= NETWORK_NODES
