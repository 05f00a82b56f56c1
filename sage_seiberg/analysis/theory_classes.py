"""Duality classes of a list in which some theories have a superpotential or symbolic ranks.

Each such theory is compared with one member of every class so far that no toric diagram tells apart from it. A bare
quiver joins the first theory that reaches it, and the engine sorts the other bare quivers.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

from sage_seiberg.analysis import classify as engine
from sage_seiberg.analysis.partition import Link, Partition
from sage_seiberg.core.model import Model
from sage_seiberg.potentials.decide import decide
from sage_seiberg.potentials.engine import Verdict
from sage_seiberg.potentials.explorer import tiling_of
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget

_QUICK_LOOK = {True: 300, False: 30}  # states for a first comparison, by whether both move on the engine
_SECOND_LOOK = 20_000


class TheoryPartition:
    """As :class:`.Partition`. The *head* of a class is its first member that is not bare, or else its first."""

    _bare: Partition

    def __init__(self, models: Sequence[Model], options: dict[str, Any]) -> None:
        self._models, self._options = models, options
        self.classes: list[list[int]] = []
        self.labels = [-1] * len(models)
        self.undecided: list[tuple[int, int]] = []
        self._heads: list[int] = []
        self._plain: list[int] = []  # the members of ``_bare``
        self._links: dict[int, Link] = {}
        self._reasons: dict[tuple[int, int], str | None] = {}  # by pairs of members

    def sort(self, sort_bare: Callable[[list[int]], Partition]) -> TheoryPartition:
        models, diagrams = self._models, list(map(self._diagram, range(len(self._models))))
        groups: dict[int, list[int]] = {}
        times: dict[Hashable, Budget] = {}  # for the second looks at the theories of each diagram
        for member in sorted(range(len(models)), key=lambda member: models[member].plain):
            ours = diagrams[member]
            alike = [head for head in groups if not ours or diagrams[head] in (None, ours)]
            head = next((head for head in alike if self._joins(member, head, quickly=True)), member)
            if head == member:
                time = times.setdefault(ours, Budget(timeout=self._options["timeout"]))
                still_open = (h for h in alike if not time.late and self._reason(member, h) is None)
                head = next((head for head in still_open if self._joins(member, head, time=time)), member)
            if head == member and models[member].plain:
                self._plain.append(member)
            else:
                groups.setdefault(head, []).append(member)
        self._bare, plain = sort_bare(self._plain), self._plain
        kept = {*groups, *plain}
        open_pairs = [pair for pair, reason in self._reasons.items() if reason is None and kept >= set(pair)]
        firsts = [plain[members[0]] for members in self._bare.classes]
        open_pairs += [(firsts[i], firsts[j]) for i, j in self._bare.undecided]
        groups |= {plain[members[0]]: [plain[i] for i in members] for members in self._bare.classes}
        self._heads = sorted(groups, key=lambda head: min(groups[head]))
        self.classes = [sorted(groups[head]) for head in self._heads]
        for label, members in enumerate(self.classes):
            for member in members:
                self.labels[member] = label
        labels = ((self.labels[i], self.labels[j]) for i, j in open_pairs)
        self.undecided = sorted({(min(pair), max(pair)) for pair in labels})
        return self

    def _diagram(self, member: int) -> Hashable:
        toric = tiling_of(self._models[member], Budget(timeout=self._options.get("timeout")))
        return toric.tiling.consistent_geometry().polygon if toric and toric.beta == 1 else None

    def _decide(self, first: int, second: int, quickly: bool = False, time: Budget | None = None) -> Verdict:
        source, target, options = self._models[first], self._models[second], dict(self._options)
        most = options.get("max_states")
        if quickly:
            look = _QUICK_LOOK[source.exact and target.exact]
            options["max_states"] = look if most is None else min(most, look)
        elif time is not None:
            options |= {"max_states": _SECOND_LOOK if most is None else most, "timeout": time.seconds_left}
        return decide(source, target, True, **options)

    def _joins(self, member: int, other: int, quickly: bool = False, time: Budget | None = None) -> bool:
        ours, theirs = self._models[member], self._models[other]
        if ours.plain and theirs.plain:
            return False
        turned = ours.lineage is None and not theirs.exact  # then only the other may move
        pair = (other, member) if turned else (member, other)
        outcome, _, target_word = self._decide(*pair, quickly, time)
        if outcome.word is None:
            self._reasons[pair] = outcome.reason if outcome.status == "not_dual" else None
            return False
        link = Link(pair[0], outcome.word, pair[1], list(target_word))
        self._links[member] = link.flipped() if turned else link
        return True

    def _reason(self, first: int, second: int) -> tuple[int, int, str] | None:
        """Return two members in the order that the reason speaks of them, and the reason."""
        if self._models[first].plain and self._models[second].plain:
            labels = [self._bare.labels[self._plain.index(member)] for member in (first, second)]
            if (text := self._bare.reason(*labels)) is None:
                return None
            title, _, reason = text.partition(": ")
            return (
                (first, second, reason)
                if title.startswith(f"class {labels[0]} ")
                else (second, first, reason)
            )
        pair = (second, first) if (second, first) in self._reasons else (first, second)
        if pair not in self._reasons:
            outcome = self._decide(*pair).outcome
            self._reasons[pair] = outcome.reason if outcome.status == "not_dual" else None
        found = self._reasons[pair]
        return None if found is None else (*pair, found)

    def reason(self, first: int, second: int) -> str | None:
        if (min(first, second), max(first, second)) in self.undecided:
            return None
        found = self._reason(self._heads[first], self._heads[second])
        return found and f"class {self.labels[found[0]]} against class {self.labels[found[1]]}: {found[2]}"

    def link(self, member: int) -> Link:
        first = self.classes[self.labels[member]][0]
        if member == first:
            return Link(member, [], member, [])
        if member not in self._links or self._links[member].other != first:
            self._joins(member, first)
        if member in self._links:
            return self._links[member]
        _, word, other, other_word = self._bare.link(self._plain.index(member))
        return Link(member, word, self._plain[other], other_word)

    def record(self) -> dict[str, Any]:
        kept = {
            name: vars(self)[name]
            for name in ("classes", "labels", "undecided", "_heads", "_plain", "_reasons")
        }
        links = [tuple(link) for link in self._links.values()]
        return {"kept": kept, "links": links, "bare": self._bare.record()}

    @classmethod
    def restored(cls, models: Sequence[Model], record: dict[str, Any]) -> TheoryPartition:
        partition = cls(models, {})
        vars(partition).update(record["kept"])
        partition._bare = Partition.restored([models[i].theory for i in partition._plain], record["bare"])
        partition._links = {link[0]: Link(*link) for link in record["links"]}
        return partition


def classify(
    models: Sequence[Model],
    n_jobs: int | None = None,
    method: Any = "auto",
    max_states: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
    progress: bool | None = None,
) -> Partition | TheoryPartition:
    """Return the duality classes. Only the bare quivers are spread over ``n_jobs``."""
    ranked = [model.ranks is not None for model in models]
    if len(set(ranked)) > 1:
        raise ValueError(
            f"quiver {ranked.index(True)} has ranks and quiver {ranked.index(False)} has none; "
            "give all of them ranks, or drop them with without_ranks()"
        )

    def sort_bare(members: Sequence[int]) -> Partition:
        theories = [models[member].theory for member in members]
        return engine.classify(theories, n_jobs, method, max_states, timeout, seed, progress)

    if all(model.plain for model in models):
        return sort_bare(range(len(models)))
    options = {
        "method": method,
        "max_states": max_states,
        "timeout": timeout,
        "seed": seed,
        "progress": progress,
    }
    return TheoryPartition(models, options).sort(sort_bare)
