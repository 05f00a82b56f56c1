"""Convex lattice polygons, up to a change of basis and a translation."""

from collections.abc import Iterable, Sequence
from functools import cmp_to_key
from itertools import accumulate
from math import gcd
from typing import Any

from sage_seiberg.core.integers import integer

Point = tuple[int, int]
Polygon = tuple[Point, ...]  # the corners, anticlockwise


def cross(u: Point, v: Point) -> int:
    return u[0] * v[1] - u[1] * v[0]


def anticlockwise(vectors: Iterable[Point]) -> list[Point]:
    """Sort vectors by their angle."""

    def compare(u: Point, v: Point) -> int:
        return (u < (0, 0)) - (v < (0, 0)) or cross(v, u)

    return sorted(vectors, key=cmp_to_key(compare))


def hull(points: Iterable[Any]) -> Polygon:
    """Return the corners of the convex hull of a user's points, which must enclose an area."""
    distinct = set()
    for point in points:
        if not hasattr(point, "__len__") or len(point) != 2:
            raise ValueError(f"a point of a toric diagram is a pair of integers, not {point!r}")
        distinct.add((integer(point[0], "a coordinate"), integer(point[1], "a coordinate")))
    corners: list[Point] = []
    for sweep in sorted(distinct), sorted(distinct, reverse=True):
        chain: list[Point] = []
        for point in sweep:
            while len(chain) > 1 and doubled_area((chain[-2], chain[-1], point)) <= 0:
                chain.pop()
            chain.append(point)
        corners += chain[:-1]
    if len(corners) < 3:
        raise ValueError("a toric diagram needs three points that are not on one line")
    return tuple(corners)


def doubled_area(polygon: Sequence[Point]) -> int:
    """Return twice the area, which is the number of nodes of a tiling."""
    return sum(cross(polygon[i - 1], polygon[i]) for i in range(len(polygon)))


def sides_of(polygon: Polygon) -> list[tuple[Point, int]]:
    """Return the primitive direction and the lattice length of the side that leaves each corner."""
    sides = []
    for (x, y), (far_x, far_y) in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        length = gcd(far_x - x, far_y - y)
        sides.append((((far_x - x) // length, (far_y - y) // length), length))
    return sides


def from_sides(sides: Sequence[Point], lengths: Sequence[int]) -> Polygon:
    """Return the polygon whose side i leaves corner i."""
    steps = [(x * length, y * length) for (x, y), length in zip(sides, lengths, strict=True)]
    return tuple(accumulate(steps[:-1], lambda p, step: (p[0] + step[0], p[1] + step[1]), initial=(0, 0)))


def seen_from(polygon: Polygon, corner: int) -> Polygon:
    """Return the one image under SL(2,Z) that starts at the origin along the x axis, and ends with 0 <= x < y."""
    x0, y0 = polygon[corner]
    moved = [(x - x0, y - y0) for x, y in polygon[corner:] + polygon[:corner]]
    length = gcd(*moved[1])
    p, q = moved[1][0] // length, moved[1][1] // length
    u = pow(p, -1, abs(q)) if q else p
    v = (1 - u * p) // q if q else 0
    moved = [(u * x + v * y, p * y - q * x) for x, y in moved]
    shear = moved[-1][0] // moved[-1][1]
    return tuple((x - shear * y, y) for x, y in moved)


def views(polygon: Polygon) -> list[Polygon]:
    """Return the polygon as seen from each corner. The least view is a normal form under SL(2,Z)."""
    return [seen_from(polygon, corner) for corner in range(len(polygon))]


def mirrored(polygon: Polygon) -> Polygon:
    return tuple((y, x) for x, y in reversed(polygon))


def normal_form(polygon: Polygon) -> Polygon:
    """Return the least image under GL(2,Z)."""
    return min(views(polygon) + views(mirrored(polygon)))


def rounded(polygon: Polygon) -> Polygon:
    """Return an image under SL(2,Z) with short sides, by Gauss's reduction."""
    xs, ys = zip(*((x * n, y * n) for (x, y), n in sides_of(polygon)), strict=True)
    while True:
        norm = sum(y * y for y in ys)
        shear = (2 * sum(x * y for x, y in zip(xs, ys, strict=True)) + norm) // (2 * norm)
        xs = tuple(x - shear * y for x, y in zip(xs, ys, strict=True))
        if sum(x * x for x in xs) >= norm:
            return from_sides(list(zip(xs, ys, strict=True)), [1] * len(xs))
        xs, ys = tuple(-y for y in ys), xs


def lattice_points(polygon: Polygon) -> tuple[list[Point], list[Point]]:
    """Return the lattice points on the boundary, and those inside."""
    edges = [(corner, side) for corner, (side, _) in zip(polygon, sides_of(polygon), strict=True)]
    xs, ys = zip(*polygon, strict=True)
    boundary, interior = list[Point](), list[Point]()
    for x in range(min(xs), max(xs) + 1):
        for y in range(min(ys), max(ys) + 1):
            depth = min(cross(side, (x - x0, y - y0)) for (x0, y0), side in edges)
            if depth >= 0:
                (interior if depth else boundary).append((x, y))
    return boundary, interior
