"""From a user's terms and fields to a checked superpotential."""

import re
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

from sage_seiberg.core.matrices import check_size
from sage_seiberg.core.potential import Potential, check_field_count
from sage_seiberg.formats import notation
from sage_seiberg.formats.notation import NamedTerm

_COUPLING = re.compile(r"([cghmy]|\\?(alpha|beta|gamma|kappa|lambda|mu)|[αβγκλμ])(\d+|_.+)?")

Ends = dict[str, tuple[Hashable, Hashable]]


def _named_terms(terms: Any, known: Iterable[str]) -> list[NamedTerm]:
    if isinstance(terms, str):
        return notation.parse(terms, known)
    if not isinstance(terms, Iterable) or isinstance(terms, Mapping):
        raise TypeError(f"give the terms as text or as a list of (coefficient, fields), not as {terms!r:.40}")
    found = []
    for term in terms:
        if isinstance(term, str):
            found += notation.parse(term, known)
        elif not isinstance(term, Sequence) or len(term) != 2 or not isinstance(term[1], Iterable):
            raise ValueError(f"a term is a coefficient and a list of fields, not {term!r:.60}")
        elif isinstance(term[1], str):
            found += [(notation.coefficient(term[0]) * c, word) for c, word in notation.parse(term[1], known)]
        else:
            found.append((notation.coefficient(term[0]), tuple(map(str, term[1]))))
    return found


def _collected(terms: list[NamedTerm]) -> list[NamedTerm]:
    """Add up the terms that are one trace."""
    totals: dict[tuple[str, ...], NamedTerm] = {}
    for value, word in terms:
        key = min(word[i:] + word[:i] for i in range(len(word)))
        total, first = totals.get(key, (0, word))
        totals[key] = total + value, first
    return [term for term in totals.values() if term[0]]


def _given_ends(fields: Any) -> Ends:
    if not isinstance(fields, Mapping):
        raise TypeError("fields must be a dictionary from each name to its (tail, head)")
    ends: Ends = {}
    for name, pair in fields.items():
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise ValueError(f"the field {name} needs a tail and a head, not {pair!r:.40}")
        ends[str(name)] = pair[0], pair[1]
    return ends


def _corners(terms: list[NamedTerm]) -> dict[tuple[str, int], int]:
    """Number the tail (0) and head (1) of each field, alike wherever a term passes from one to the other."""
    links: dict[tuple[str, int], list[tuple[str, int]]] = {
        (name, end): [] for _, word in terms for name in word for end in (0, 1)
    }
    for _, word in terms:
        for i, name in enumerate(word):
            links[word[i - 1], 1].append((name, 0))
            links[name, 0].append((word[i - 1], 1))
    number: dict[tuple[str, int], int] = {}
    count = 0
    for first in links:
        if first not in number:
            queue, number[first] = [first], count
            for other in (other for end in queue for other in links[end] if other not in number):
                number[other] = count
                queue.append(other)
            count += 1
    return number


def _inferred_ends(terms: list[NamedTerm]) -> Ends:
    """Read the nodes off the names; or, if W is toric, take the faces of its tiling."""
    names = list(dict.fromkeys(name for _, word in terms for name in word))
    if any(re.match(r"\\?[A-ZΦ]", name) for name in names):
        for name in filter(_COUPLING.fullmatch, names):
            raise ValueError(
                f"{name} looks like a coupling: write a rational number for it, or if it is a field, list it in fields"
            )
    carried: Ends = {name: pair for name in names if (pair := notation.nodes_in(name))}
    if len(carried) == len(names):
        return carried
    corners = _corners(terms)
    faces = {name: (corners[name, 0], corners[name, 1]) for name in names}
    pins = {(faces[name][end], nodes[end]) for name, nodes in carried.items() for end in (0, 1)}
    nodes, count = dict(pins), len(set(corners.values()))
    letters = sorted(name for _, word in terms for name in word)
    toric = letters == sorted(names * 2) and count - len(names) + len(terms) == 0
    if toric and not len(pins) == len(nodes) == len(set(nodes.values())) == count:
        return dict(faces)
    for name in names:  # Phi1 is an adjoint of node 1
        if name not in carried and faces[name][0] == faces[name][1] and (found := re.search(r"\d+", name)):
            nodes.setdefault(faces[name][0], int(found[0]))
    if count == 1 and not nodes:
        return dict(faces)
    for name in names:
        if not nodes.keys() >= set(faces[name]):
            raise ValueError(
                f"cannot tell which nodes {name} joins, as W is not toric: "
                "give fields={name: (tail, head), ...}, or use names such as X12"
            )
    return {name: carried.get(name) or (nodes[tail], nodes[head]) for name, (tail, head) in faces.items()}


def potential_of(
    terms: Any, fields: Any = None, nodes: Iterable[Hashable] = ()
) -> tuple[Potential, tuple[Hashable, ...]]:
    """Return the superpotential, and its nodes' labels: those of the fields, and ``nodes``."""
    given = None if fields is None else _given_ends(fields)
    named = _named_terms(terms, list(given or ()))
    for value, word in named:
        if len(word) < 2:
            raise ValueError(
                f"the term {notation.show([(value, word)]) or value} has fewer than two fields; "
                "put a space or * between fields"
            )
    named = _collected(named) if given is None else named
    ends = _inferred_ends(named) if given is None else given
    check_field_count(len(ends))
    for _, word in named:
        for name in word:
            if name not in ends:
                raise ValueError(
                    f"unknown field {name!r} in the term {'*'.join(word)}; coefficients are numbers"
                )
        for before, name in zip(word, word[1:] + word[:1], strict=True):
            if ends[before][1] != ends[name][0]:
                raise ValueError(
                    f"the term {'*'.join(word)} is not a closed path: {before} ends at node "
                    f"{ends[before][1]!r}, and {name} starts at node {ends[name][0]!r}"
                )
    distinct: set[Any] = {*nodes, *(node for pair in ends.values() for node in pair)}
    try:
        labels = sorted(distinct)
    except TypeError:
        labels = sorted(distinct, key=str)
    check_size(len(labels))
    place, number = {label: i for i, label in enumerate(labels)}, {name: i for i, name in enumerate(ends)}
    numbered = [
        (c.numerator if c.denominator == 1 else c, [number[name] for name in word]) for c, word in named
    ]
    places = [(place[tail], place[head]) for tail, head in ends.values()]
    return Potential.of(len(labels), places, numbered, ends), tuple(labels)
