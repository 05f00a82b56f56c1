"""The superpotentials of the catalogue. Each has the nodes and arrows of its family's formula."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import gcd
from typing import Any

from sage_seiberg.catalogue import families
from sage_seiberg.core import polygons
from sage_seiberg.core.fences import from_polygon
from sage_seiberg.core.matrices import check_size
from sage_seiberg.core.model import Model
from sage_seiberg.core.polygons import Polygon
from sage_seiberg.core.potential import Potential

_KEPT = 256  # theories of each family; one seed then serves every call, and its geometry is found once

# The reflexive polygons that are no del Pezzo surfaces, but for F2.
PSEUDO_DEL_PEZZO: dict[str, Polygon] = {
    "2": ((-1, -1), (1, -1), (0, 1), (-1, 0)),
    "3a": ((-1, -1), (2, -1), (-1, 1)),
    "3b": ((-1, -1), (1, -1), (1, 0), (0, 1), (-1, 0)),
    "3c": ((-1, -1), (1, -1), (1, 0), (-1, 1)),
    "4a": ((-1, -1), (1, -1), (1, 0), (0, 1), (-1, 1)),
    "4b": ((-1, -1), (2, -1), (0, 1), (-1, 0)),
    "5a": ((-1, -1), (1, -1), (1, 1), (-1, 1)),
    "5b": ((-1, -1), (2, -1), (0, 1), (-1, 1)),
    "5c": ((-1, -1), (3, -1), (-1, 1)),
    "6": ((-1, -1), (2, -1), (-1, 2)),
}


def _model(size: int, ends: Iterable[tuple[int, int]], terms: Iterable[tuple[int, Sequence[int]]]) -> Model:
    return Model.from_potential(Potential.of(size, ends, terms, catalogue=True))


def _from_monomials(size: int, fields: list[tuple[int, int, int]], everything: int) -> Model:
    """Each field is a product of coordinates, given as a bit mask. The terms are the cycles with each just once."""
    leaving = defaultdict(list)
    for field, (tail, head, mask) in enumerate(fields):
        leaving[tail].append((field, head, mask))
    paths: list[tuple[tuple[int, ...], int, int]]
    paths = [((field,), head, mask) for field, (_, head, mask) in enumerate(fields) if mask & 1]
    for path, at, mask in paths:
        paths += [((*path, field), head, mask | more) for field, head, more in leaving[at] if not mask & more]
    words = [path for path, at, mask in paths if mask == everything and at == fields[path[0]][0]]
    holders = defaultdict(list)
    for word in words:
        for field in word:
            holders[field].append(word)
    signs, queue = {words[0]: 1}, words[:1]
    for word in queue:
        for other in (other for field in word for other in holders[field] if other not in signs):
            signs[other] = -signs[word]
            queue.append(other)
    return _model(size, (field[:2] for field in fields), ((signs[word], word) for word in words))


def toric(vertices: Iterable[Any]) -> Model:
    return _toric(polygons.hull(vertices))


@lru_cache(_KEPT)
def _toric(polygon: Polygon) -> Model:
    tiling = from_polygon(polygon)
    return _model(tiling.size, tiling.ends, tiling.terms())


def orbifold(
    orders: int | Sequence[int], action: Sequence[int] | Sequence[Sequence[int]] | None = None
) -> Model:
    return _orbifold(*families.group_action(orders, action))


@lru_cache(_KEPT)
def _orbifold(sizes: tuple[int, ...], weights: tuple[tuple[int, ...], ...]) -> Model:
    fields = families.orbifold_fields(sizes, weights)
    return _from_monomials(len(fields) // 3, fields, 0b111)


def labc(a: int, b: int, c: int) -> Model:
    return _labc(*families.labc_charges(a, b, c))


@lru_cache(_KEPT)
def _labc(a: int, b: int, c: int) -> Model:
    if gcd(a, b, c) == 1:
        return _from_monomials(a + b, families.labc_fields(a, b, c), 0b1111)
    # Several orbifolds of the coprime cone have these charges. The literature means these two series.
    if c in (a, b):
        return toric([(0, 0), (a, 0), (b, 1), (0, 1)])
    if 2 * c == a + b:
        return ypq(c, abs(c - a))
    raise ValueError(
        "several cones share this name, as gcd(a, b, c) > 1; give the diagram of yours to theories.toric"
    )


def ypq(p: int, q: int) -> Model:
    return _ypq(*families.ypq_numbers(p, q))


@lru_cache(_KEPT)
def _ypq(p: int, q: int) -> Model:
    """The doublets are U and V. Each term contracts two of them with epsilon."""
    ends = [(k, k + 1) for k in range(0, 2 * p, 2) for _ in "12"]
    terms: list[tuple[int, Sequence[int]]] = []
    for k in range(0, 2 * p, 2):
        u, next_u, new = k, (k + 2) % (2 * p), len(ends)
        for index, sign in (0, 1), (1, -1):
            if k < 2 * q:
                terms += [(sign, (u + index, new + 1 - index, new + 2))]
                terms += [(sign, (new + index, next_u + 1 - index, new + 3))]
            else:
                terms += [(sign, (u + index, new, next_u + 1 - index, new + 1))]
        if k < 2 * q:
            ends += [(k + 1, k + 2), (k + 1, k + 2), (k + 2, k), (k + 3, k + 1)]
        else:
            ends += [(k + 1, k + 2), (k + 3, k)]
    return _model(2 * p, ((tail % (2 * p), head % (2 * p)) for tail, head in ends), terms)


def del_pezzo(n: int) -> Model:
    """From dP4 on the cone is not toric, and the quiver is bare."""
    return _del_pezzo(families.at_least(n, 0, "the number of blown-up points"))


@lru_cache(_KEPT)
def _del_pezzo(n: int) -> Model:
    if n < 2:
        return ypq(2, 1) if n else orbifold(3)
    if n == 2:
        ends = [(0, 4), (0, 4), (4, 3), (4, 3), (1, 0), (1, 4), (2, 0), (2, 1), (3, 1), (3, 2), (4, 2)]
        white, black = [(5, 10, 7), (0, 2, 8, 4), (1, 3, 9, 6)], [(5, 3, 8), (0, 10, 6), (1, 2, 9, 7, 4)]
    elif n == 3:  # the field i leaves node i by one step, and the field 6 + i by two
        ends = [(i, (i - step) % 6) for step in (1, 2) for i in range(6)]
        white = [(5, 4, 3, 2, 1, 0), (10, 8, 6), (11, 9, 7)]
        black = [(i, 6 + (i - 1) % 6, (i - 3) % 6, 6 + (i - 4) % 6) for i in range(3)]
    else:
        return Model(families.del_pezzo(n))
    return _model(n + 3, ends, [*((1, term) for term in white), *((-1, term) for term in black)])


def pseudo_del_pezzo(name: Any) -> Model:
    key = str(name).lower().removeprefix("pdp")
    if key not in PSEUDO_DEL_PEZZO:
        raise ValueError(f"the pseudo del Pezzo surfaces are {', '.join(PSEUDO_DEL_PEZZO)}, not {name!r:.40}")
    return toric(PSEUDO_DEL_PEZZO[key])


def a_singularity(n: int) -> Model:
    """Return C^2/Z_n x C."""
    return orbifold(n, (1, -1, 0))


def conifold(first: Any = 1, second: Any = None) -> Model:
    return ypq(1, 0).with_ranks([first, first if second is None else second])


_SQCD = Potential.of(3, [(0, 2), (1, 0)], [], catalogue=True)


def sqcd(colors: Any, flavors: Any) -> Model:
    return Model.from_potential(_SQCD, [colors, flavors, flavors], (1, 2))


def disjoint_union(parts: Iterable[Model]) -> Model:
    """Return the theories side by side, with superpotentials if they all have them."""
    models: list[Model] = []
    for model in parts:
        models.append(model)
        check_size(sum(model.theory.size for model in models))
    if any(model.lineage is None for model in models):
        return Model(families.disjoint_union(model.without_superpotential().theory for model in models))
    ends: list[tuple[int, int]] = []
    terms: list[tuple[Any, list[int]]] = []
    size = 0
    for potential in (model.potential for model in models):
        terms += [(c, [len(ends) + field for field in word]) for word, c in potential.terms.items()]
        ends += [(size + tail, size + head) for tail, head in potential.ends.values()]
        size += potential.size
    return Model(families.disjoint_union(model.theory for model in models), _model(size, ends, terms).lineage)
