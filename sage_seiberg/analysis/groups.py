"""Join or part the theories of one group, which the coarse invariants do not tell apart."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations, count, islice, product
from typing import NamedTuple

from sage_seiberg.analysis.partition import Findings, Link, Splits
from sage_seiberg.core.theory import Theory
from sage_seiberg.methods.answers import Pathfinder
from sage_seiberg.methods.solve import relate
from sage_seiberg.methods.stages import STAGES, WIDE, Proving, cost
from sage_seiberg.proofs.acyclic import acyclic_graph
from sage_seiberg.proofs.dossier import Dossier, Pair
from sage_seiberg.proofs.effort import QUICKLY, Effort
from sage_seiberg.proofs.invariants import FINE, Invariant, Profile
from sage_seiberg.proofs.proof import prove
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.flood import Flood

_FIRST_REACH = 24  # states that each basin expands before the finer invariants are computed
_LEAST_STATES = 20_000
_FLOODED = 2 * WIDE  # nodes, from which on a longer flood finds nothing
_PASS = 4  # rounds of the table of stages that one pass adds


class Settings(NamedTuple):
    method: Pathfinder
    max_states: int | None
    timeout: float
    seed: int


@dataclass(eq=False)
class Basin:
    """Members known to be dual. ``word`` takes ``member`` to ``low``; ``paired`` is true of any of them.

    ``count`` is the number of local minima in it, ``graph`` that of an acyclic quiver in the class, and
    ``joined`` the basin that has absorbed this one.
    """

    member: int
    word: list[int]
    low: Theory
    paired: bool
    seconds: float  # that its descent took
    given: (
        Theory | None
    )  # the member itself, if it is tidy: a construction's own seed is the best to search from
    count: int = 1
    splits: Splits = ()
    graph: Theory | None = None
    joined: Basin | None = None

    @property
    def leader(self) -> Basin:
        basin = self
        while basin.joined is not None:
            basin = basin.joined
        return basin


def refined(
    basins: list[Basin], invariants: Sequence[Invariant], value: Callable[[Basin, int], Hashable]
) -> list[list[Basin]]:
    """Split by each invariant in turn that is valid for, and known of, a whole group."""
    groups = [basins] if basins else []
    for number, invariant in enumerate(invariants):
        finer = []
        for group in groups:
            parts = defaultdict(list)
            if len(group) > 1 and (invariant.any_step or not any(basin.paired for basin in group)):
                for basin in group:
                    parts[value(basin, number)].append(basin)
            if len(parts) < 2 or None in parts:
                finer.append(group)
                continue
            for found, part in parts.items():
                splits = (*part[0].splits, (invariant.name, found))
                for basin in part:
                    basin.splits = splits
                finer.append(part)
        groups = finer
    return groups


def _join(a: Basin, word: list[int], b: Basin, other_word: list[int]) -> Link:
    """Merge two basins, given words from their minima to a common dual."""
    kept, absorbed = sorted((a.leader, b.leader), key=lambda basin: (basin.low.complexity, basin.member))
    absorbed.joined = kept
    kept.count += absorbed.count
    kept.paired |= absorbed.paired
    kept.graph = kept.graph or absorbed.graph
    return Link(a.member, a.word + word, b.member, b.word + other_word)


def _flooded(basins: list[Basin], reach: int, budget: Budget) -> list[Link]:
    if len(basins) < 2:
        return []
    meetings = Flood([basin.low for basin in basins]).join(reach, budget)
    return [_join(basins[a], word, basins[b], other_word) for a, word, b, other_word in meetings]


class _Lookalikes:
    """Basins that share every quick invariant.

    A theory with vector-like pairs can lead to two that the other theorems part. So if there is one among
    the basins, only the invariants of every step are used.
    """

    def __init__(self, basins: list[Basin], settings: Settings) -> None:
        self.basins, self.settings = basins, settings
        self.budget = Budget(timeout=settings.timeout)
        self.dossiers = {basin: Dossier(basin.low, self.budget) for basin in basins}
        self.links: list[Link] = []
        self.paired = any(basin.paired for basin in basins)
        self._tried = defaultdict[frozenset[Basin], set[int | None]](set)
        self._proofs: list[tuple[Basin, Basin, str]] = []

    def settle(self) -> Findings:
        if len(self.basins) > 1 and not self.paired:
            for basin in self.basins:
                basin.graph = acyclic_graph(self.dossiers[basin], QUICKLY)
        size, given = self.basins[0].low.size, self.settings.max_states
        limit = max(_LEAST_STATES, 40 * size**3) if given is None else given
        for last in count(0, _PASS):
            for stage in STAGES:
                if isinstance(stage.run, Proving) and last - _PASS < stage.rounds.start <= last:
                    self._prove(stage.run.effort)
            states = min(limit, cost(size, last + 1) // _PASS)
            # Fragments mostly belong to the largest class, so all pairs come last.
            self._search(states, 1 + bool(last))
            if size < _FLOODED:
                self._flood(states // (2 * size) if states < limit else states // (8 * size))
            if states == limit and last:
                break
        if size >= WIDE and given is None:
            self._search(None, 1)
        self._search(limit, None)
        leaders = [basin for basin in self.basins if basin.joined is None]
        return Findings(
            self.links,
            {basin.member: basin.splits for basin in leaders},
            {basin.member: basin.graph for basin in leaders if basin.graph},
            {(a.member, b.member): reason for (a, b), reason in self._class_proofs().items()},
            [(a.member, b.member) for a, b in self._open_pairs()],
        )

    def _unsettled(self) -> list[Basin]:
        found = set(chain.from_iterable(self._open_pairs()))
        return [basin for basin in self.basins if basin in found]

    def _flood(self, reach: int) -> None:
        self.links += _flooded(self._unsettled(), reach, self.budget.portion())

    def _class_proofs(self) -> dict[tuple[Basin, Basin], str]:
        return {(a.leader, b.leader): reason for a, b, reason in self._proofs}

    def _open_pairs(self) -> Iterator[tuple[Basin, Basin]]:
        """Yield the pairs of classes that nothing parts yet, skipping those with different graphs."""
        by_graph = defaultdict(list)
        for basin in self.basins:
            if basin.joined is None:
                by_graph[basin.graph].append(basin)
        proofs, unknown = self._class_proofs(), by_graph.pop(None, [])
        within = (combinations(part, 2) for part in (unknown, *by_graph.values()))
        for a, b in chain(*within, product(unknown, chain(*by_graph.values()))):
            if (a, b) not in proofs and (b, a) not in proofs:
                yield a, b

    def _prove(self, effort: Effort) -> None:
        for a, b in self._open_pairs():
            if proof := prove(Pair.of(self.dossiers[a], self.dossiers[b], self.paired), effort):
                self._proofs.append((a, b, proof.reason))

    def _search(self, states: int | None, partners: int | None) -> None:
        """Search from each class, largest first, to at most ``partners`` larger ones like it."""
        pairs, hubs = set(map(frozenset, self._open_pairs())), list[Basin]()
        for basin in sorted(self._unsettled(), key=lambda basin: -basin.count):
            candidates = islice((hub for hub in hubs if frozenset((hub, basin)) in pairs), partners)
            if not any(self._relate(basin, hub.leader, states) for hub in candidates):
                hubs.append(basin)

    def _relate(self, a: Basin, b: Basin, states: int | None) -> bool:
        """Each further search of a pair has new random numbers, so that it does not repeat the one that failed."""
        tried, left = self._tried[frozenset((a, b))], self.budget.seconds_left
        if left <= 0 or states in tried:
            return False
        method, seed = self.settings.method, self.settings.seed + len(tried)
        tried.add(states)
        given = a.given and b.given and (a.given, b.given)
        outcome, other_word = relate(
            *(given or (a.low, b.low)), method, max_states=states, timeout=left, seed=seed, progress=False
        )
        if outcome.word is not None:
            link = _join(a, outcome.word, b, other_word)
            self.links.append(link._replace(word=outcome.word, other_word=other_word) if given else link)
        elif outcome.status == "not_dual" and self.paired == (a.low.paired or b.low.paired):
            self._proofs.append((a, b, outcome.reason))
        return outcome.word is not None


def settle(basins: list[Basin], settings: Settings) -> Findings:
    """Return the classes of a group: how each is joined, and what parts it from the others."""
    budget = Budget(timeout=max(0, settings.timeout - sum(basin.seconds for basin in basins)))
    findings = Findings(_flooded(basins, _FIRST_REACH, budget))
    settings = settings._replace(timeout=budget.seconds_left)
    profiles = {basin: Profile(basin.low) for basin in basins if basin.joined is None}
    for group in refined(list(profiles), FINE, lambda basin, i: profiles[basin].value(FINE[i], QUICKLY.work)):
        findings.update(_Lookalikes(group, settings).settle())
    return findings
