"""A consistent tiling for any toric diagram.

Draw a straight zig-zag on the torus for each unit side of the polygon, none of them level. Those that rise form
wires round the torus, and so do those that fall. Each crossing within one family is a rung between two wires,
white on one end and black on the other. Wires and rungs are the edges of the tiling (Fock and Marshakov).
"""

from itertools import count, groupby
from math import sin

from sage_seiberg.core import polygons
from sage_seiberg.core.matrices import check_size
from sage_seiberg.core.polygons import Point, Polygon
from sage_seiberg.core.tilings import Tiling

Rung = tuple[int, bool, int]  # the colour of its end on a wire, whether it leaves to the right, and its field


def _slanted(polygon: Polygon) -> list[Point]:
    """Return the unit sides, in a basis in which none is level."""
    sides = [side for side, length in polygons.sides_of(polygons.rounded(polygon)) for _ in range(length)]
    shear = next(k for n in count() for k in (n, -n) if all(y + k * x for x, y in sides))
    return [(x, y + shear * x) for x, y in sides]


def _crossings(lines: list[Point]) -> list[int]:
    """Return the gaps between neighbouring wires at which these rising lines cross, from the bottom up."""
    # The sines of integers are independent over Q, so no two lines meet on the edge of the torus.
    starts = sorted(((k + sin(i) % 1) / y, x / y) for i, (x, y) in enumerate(lines, 1) for k in range(y))
    ends, wires = [start + slope for start, slope in starts], len(starts)
    gaps: list[int] = []
    sorted_run, gap = 0, 0
    while sorted_run < wires:
        right, lap = (gap + 1) % wires, (gap + 1) // wires
        sorted_run += 1
        if ends[gap] > ends[right] + lap:
            ends[gap], ends[right], sorted_run = ends[right] + lap, ends[gap] - lap, 0
            gaps.append(gap)
        gap = right
    return gaps


def from_polygon(polygon: Polygon) -> Tiling:
    """Return a consistent tiling with this diagram, always the same one."""
    check_size(polygons.doubled_area(polygon))
    sides = _slanted(polygons.normal_form(polygon))
    rising, falling = [(x, y) for x, y in sides if y > 0], [(-x, -y) for x, y in sides if y < 0]
    wires, twist, fields = sum(y for _, y in rising), sum(x for x, _ in rising), count()
    rungs: list[list[Rung]] = [[] for _ in range(wires)]
    families = [_crossings(rising), _crossings(falling)]
    # Taking the two families in step gives a phase with few fields.
    order = sorted((i / len(gaps), c, gap) for c, gaps in enumerate(families) for i, gap in enumerate(gaps))
    for (_, colour, gap), field in zip(order, fields, strict=False):
        rungs[gap].append((colour, True, field))
        rungs[(gap + 1) % wires].append((1 - colour, False, field))

    after: tuple[dict[int, int], dict[int, int]] = {}, {}
    unseen = set(range(wires))
    for wire in range(wires):
        loop: list[Rung] = []
        while wire in unseen:
            unseen.remove(wire)
            loop += rungs[wire]
            wire = (wire + twist) % wires
        # A run of rungs of one colour meets in one vertex. A wire's fields join those vertices.
        start = next((i for i in range(len(loop)) if loop[i - 1][0] != loop[i][0]), 0)
        runs = [(colour, list(run)) for colour, run in groupby(loop[start:] + loop[:start], lambda r: r[0])]
        links = [next(fields) for _ in runs]
        for i, (colour, run) in enumerate(runs):
            left, right = ([field for _, side, field in run if side == wanted] for wanted in (False, True))
            term = [links[i - 1], *right, links[i], *reversed(left)][:: -1 if colour else 1]
            after[colour].update(zip(term, term[1:] + term[:1], strict=True))
    white, black = ([step[field] for field in range(len(step))] for step in after)
    return Tiling(white, black)
