"""Field redefinitions that permute and rescale. Finding none proves nothing: linear ones are not tried."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from heapq import heappop, heappush
from typing import NamedTuple

from sage_seiberg.core.potential import Potential, Word, least_rotation

_ROUNDS = 2  # of colour refinement
_LEAST_TRIES, _TRIES_A_TERM = 50_000, 100

Equation = tuple[dict[int, int], Fraction]  # the product of the scales, to these powers, is this number
Radical = dict[Fraction, Fraction]  # the product of these numbers, to these powers


class Redefinition(NamedTuple):
    """Node i becomes ``nodes[i]``, and the field f becomes ``fields[f]`` times its scale."""

    nodes: list[int]
    fields: dict[int, int]
    equations: dict[int, Equation]  # in echelon form, by their least field

    def scales(self) -> dict[int, Radical]:
        """Solve the equations. Every root is the principal one."""
        scales: dict[int, Radical] = {field: {} for field in self.fields}
        for field, (powers, value) in sorted(self.equations.items(), reverse=True):
            total: Radical = defaultdict(Fraction, {value: Fraction(1)})
            for other, power in powers.items():
                for base, exponent in scales[other].items():
                    total[base] -= power * exponent
            scales[field] = {base: e / powers[field] for base, e in total.items() if e and base != 1}
        return scales


def _echelon(equations: Iterator[Equation]) -> dict[int, Equation] | None:
    """Run Euclid's algorithm on the powers. Return ``None`` if no complex scales solve the equations."""
    pivots: dict[int, Equation] = {}
    for powers, value in equations:
        while powers and (field := min(powers)) in pivots:
            if abs(powers[field]) < abs(pivots[field][0][field]):
                (powers, value), pivots[field] = pivots[field], (powers, value)
            known, known_value = pivots[field]
            times = powers[field] // known[field]
            value /= known_value**times
            for other, power in known.items():
                powers[other] = powers.get(other, 0) - times * power
                if not powers[other]:
                    del powers[other]
        if powers:
            pivots[field] = powers, value
        elif value != 1:
            return None
    return pivots


class _Coloured:
    """A potential's words, with colours that every redefinition keeps. A field outside W is a word by itself."""

    def __init__(self, potential: Potential, kinds: Sequence[Hashable]) -> None:
        used = {field for word in potential.terms for field in word}
        self.words = [*potential.terms, *((field,) for field in potential.ends if field not in used)]
        self.starting: dict[int, list[Word]] = defaultdict(list)  # the rotations that each field begins
        for word in self.words:
            for i, field in enumerate(word):
                self.starting[field].append(word[i:] + word[:i])
        nodes, colours = list(map(hash, kinds)), dict.fromkeys(potential.ends, 0)
        for _ in range(_ROUNDS):
            for field, (tail, head) in potential.ends.items():
                nodes[tail] += hash((colours[field], 0))
                nodes[head] += hash((colours[field], 1))
            colour = colours.__getitem__
            colours = {
                f: hash(
                    (nodes[tail], nodes[head], sum(hash(tuple(map(colour, w))) for w in self.starting[f]))
                )
                for f, (tail, head) in potential.ends.items()
            }
        self.colours = colours

    def ordered(self) -> list[Word]:
        """Return the words so that each has many fields in those before it, and if any, begins with one."""
        rarity = Counter(self.colours.values())
        heap = sorted((1, -(len(word) > 1), rarity[self.colours[word[0]]], word) for word in self.words)
        order, done, seen = [], set[Word](), set[int]()
        while heap:
            word = heappop(heap)[-1]
            if (least := least_rotation(word)) not in done:
                done.add(least)
                order.append(word)
                fresh = [field for field in word if field not in seen]
                seen.update(word)
                for other in (other for field in fresh for other in self.starting[field]):
                    heappush(heap, (0, sum(f not in seen for f in other), len(order), other))
        return order


def find(
    first: Potential, second: Potential, first_kinds: Sequence[Hashable], second_kinds: Sequence[Hashable]
) -> Redefinition | None:
    """Look for a redefinition of ``first`` into ``second`` that takes each node to one of its own kind."""
    if (len(first.ends), len(first.terms)) != (len(second.ends), len(second.terms)):
        return None
    ours, theirs = _Coloured(first, first_kinds), _Coloured(second, second_kinds)
    if Counter(ours.colours.values()) != Counter(theirs.colours.values()):
        return None
    order, by_colour = ours.ordered(), defaultdict[int, list[Word]](list)
    for field, rotations in theirs.starting.items():
        by_colour[theirs.colours[field]] += rotations
    # One map holds both the fields and the nodes, with node i as the number ~i.
    image: dict[int, int] = {}
    taken: set[int] = set()
    tries = _LEAST_TRIES + _TRIES_A_TERM * len(order)

    def placings(word: Word) -> Iterator[bool]:
        """Extend the map over this word in each possible way, and restore it afterwards."""
        nonlocal tries
        for other in (
            theirs.starting[image[word[0]]] if word[0] in image else by_colour[ours.colours[word[0]]]
        ):
            tries -= 1
            if len(other) != len(word) or any(
                ours.colours[f] != theirs.colours[g] for f, g in zip(word, other, strict=True)
            ):
                continue
            pairs = list(zip(word, other, strict=True))
            pairs += [(~first.ends[f][end], ~second.ends[g][end]) for f, g in pairs for end in (0, 1)]
            added = []
            for x, y in pairs:
                if x not in image and y not in taken and (x >= 0 or first_kinds[~x] == second_kinds[~y]):
                    image[x] = y
                    taken.add(y)
                    added.append(x)
                if image.get(x) != y:
                    break
            else:
                yield True
            for x in added:
                taken.remove(image.pop(x))

    stack: list[Iterator[bool]] = []
    while tries > 0:
        if len(stack) < len(order):
            stack.append(placings(order[len(stack)]))
        elif found := _completed(first, second, image, first_kinds, second_kinds):
            return found
        else:
            tries -= len(order)
        while stack and not next(stack[-1], False):
            stack.pop()
        if not stack:
            break
    return None


def _completed(
    first: Potential,
    second: Potential,
    image: dict[int, int],
    first_kinds: Sequence[Hashable],
    second_kinds: Sequence[Hashable],
) -> Redefinition | None:
    """Place the nodes that have no fields, and find the scales."""
    spare = defaultdict(list)
    for node in sorted(set(range(second.size)) - {~y for y in image.values()}, reverse=True):
        spare[second_kinds[node]].append(node)
    nodes = []
    for node, kind in enumerate(first_kinds):
        if ~node not in image and not spare[kind]:
            return None
        nodes.append(~image[~node] if ~node in image else spare[kind].pop())
    equations = _echelon(
        (dict(Counter(word)), Fraction(second.terms[least_rotation(tuple(image[f] for f in word))], c))
        for word, c in first.terms.items()
    )
    return None if equations is None else Redefinition(nodes, {f: image[f] for f in first.ends}, equations)
