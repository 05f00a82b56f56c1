"""The result of a classification: classes, the paths that join each, and the reasons that part them."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from sage_seiberg.core.replay import replay
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.acyclic import different_graphs
from sage_seiberg.proofs.invariants import difference
from sage_seiberg.search.shorten import cancel_repeats

Splits = tuple[tuple[str, Hashable], ...]  # the invariants that split a theory's group, with its values


class Link(NamedTuple):
    """``word`` takes ``member``, and ``other_word`` takes ``other``, to isomorphic theories."""

    member: int
    word: list[int]
    other: int
    other_word: list[int]

    def flipped(self) -> Link:
        return Link(self.other, self.other_word, self.member, self.word)

    def image(self, theories: Sequence[Theory]) -> list[int]:
        """Replay both words, and return the node of ``member`` that matches each node of ``other``."""
        return replay(theories[self.other], self.other_word, theories[self.member], target_word=self.word)


@dataclass
class Findings:
    """What the searches and proofs gave. A class is named by one member, the same throughout."""

    links: list[Link] = field(default_factory=list)
    trails: dict[int, Splits] = field(default_factory=dict)
    graphs: dict[int, Theory] = field(default_factory=dict)
    proofs: dict[tuple[int, int], str] = field(default_factory=dict)
    undecided: list[tuple[int, int]] = field(default_factory=list)

    def update(self, other: Findings) -> None:
        self.links += other.links
        self.trails |= other.trails
        self.graphs |= other.graphs
        self.proofs |= other.proofs
        self.undecided += other.undecided


class Partition:
    """Duality classes, numbered by their first members. ``labels[i]`` is the class of theory ``i``."""

    def __init__(self, theories: Sequence[Theory], findings: Findings) -> None:
        self.theories, self._findings = theories, findings
        touching = defaultdict(list)
        for link in findings.links:
            touching[link.other].append(link)
            touching[link.member].append(link.flipped())
        self.classes: list[list[int]] = []
        self.labels = [-1] * len(theories)
        self._links: dict[int, Link] = {}
        for first in range(len(theories)):
            if self.labels[first] < 0:
                self.labels[first], members = len(self.classes), [first]
                for link in (link for member in members for link in touching[member]):
                    if self.labels[link.member] < 0:
                        self.labels[link.member], self._links[link.member] = len(self.classes), link
                        members.append(link.member)
                self.classes.append(sorted(members))
        pairs = ((self.labels[i], self.labels[j]) for i, j in findings.undecided)
        self.undecided = sorted((min(pair), max(pair)) for pair in pairs)

    def record(self) -> dict[str, Any]:
        """Return the findings as plain data."""
        found = self._findings
        graphs = {member: graph.matrix.tolist() for member, graph in found.graphs.items()}
        return vars(found) | {"links": list(map(tuple, found.links)), "graphs": graphs}

    @classmethod
    def restored(cls, theories: Sequence[Theory], record: dict[str, Any]) -> Partition:
        findings = Findings(**record)
        findings.links = [Link(*link) for link in record["links"]]
        findings.graphs = {member: Theory.from_adjacency(rows) for member, rows in record["graphs"].items()}
        return cls(theories, findings)

    @cached_property
    def _names(self) -> dict[int, int]:
        return {self.labels[member]: member for member in self._findings.trails}

    def link(self, member: int) -> Link:
        """Return a path to the first member of the class, with ``other_word`` empty, if one can be composed.

        Otherwise return the words to a common dual with a member that is linked nearer to the first.
        """
        word: list[int] = []
        labels = list(range(self.theories[member].size))
        for link in self._chain(member):
            if link.other_word and not self.theories[link.other].reversible:
                return self._links[member]
            word += [labels[node] for node in link.word]
            labels = [labels[node] for node in link.image(self.theories)]
            word += [labels[node] for node in reversed(link.other_word)]
        word = cancel_repeats(word) if self.theories[member].reversible else word
        return Link(member, word, self.classes[self.labels[member]][0], [])

    def _chain(self, member: int) -> Iterator[Link]:
        while member in self._links:
            yield self._links[member]
            member = self._links[member].other

    def reason(self, first: int, second: int) -> str | None:
        """Return why two different classes are not dual, or ``None`` if that is undecided."""
        found, i, j = self._findings, self._names[first], self._names[second]
        if (j, i) in found.proofs:
            first, second, i, j = second, first, j, i
        reason = found.proofs.get((i, j))
        for (name, ours), (_, theirs) in zip(found.trails[i], found.trails[j], strict=False):
            if ours != theirs:
                reason = difference(name, ours, theirs)
                break
        if reason is None and i in found.graphs and j in found.graphs:
            reason = different_graphs(found.graphs[i], found.graphs[j])
        return reason and f"class {first} against class {second}: {reason}"
