"""Time theories with a superpotential: toric phases, far pairs of them, and the cost of carrying W.

python benchmarks/superpotentials.py [--shared FOLDER]
"""

import argparse
import json
import random
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sage_seiberg import SeibergQuiver, classify, theories
from sage_seiberg.core import polygons
from sage_seiberg.core.polygons import Polygon

FAR = {
    "hexagon": [(0, 0), (3, 0), (6, 3), (6, 6), (3, 6), (0, 3)],
    "pentagon": [(0, 0), (7, 1), (9, 6), (3, 9), (-1, 4)],
    "rectangle": [(0, 0), (9, 0), (9, 8), (0, 8)],
    "Y(60,17)": [(0, 0), (1, 0), (0, 60), (-1, 43)],
    "octagon": [(3, 0), (8, 0), (12, 4), (12, 9), (9, 12), (4, 12), (0, 8), (0, 3)],
    "square": [(0, 0), (16, 0), (16, 16), (0, 16)],
}
CHIRAL = ["dP0", "dP1", "dP2", "dP3", "F0", "C3/Z7", "Y(4,1)", "Y(6,2)"]


def timed(work: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def every_polygon(area: int) -> list[Polygon]:
    """Grow the unit triangle, one corner at a time, up to this doubled area."""
    box = [(x, y) for x in range(-area, area + 1) for y in range(-area, area + 1)]
    queue = [(polygons.hull([(0, 0), (1, 0), (0, 1)]), box)]
    found = {polygons.normal_form(queue[0][0])}
    for corners, points in queue:
        larger = {point: polygons.hull([*corners, point]) for point in points}
        larger = {
            p: new for p, new in larger.items() if new != corners and polygons.doubled_area(new) <= area
        }
        for new in larger.values():
            if (form := polygons.normal_form(new)) not in found:
                found.add(form)
                queue.append((new, list(larger)))
    return sorted(found, key=polygons.doubled_area)


def typed_in(quiver: SeibergQuiver, rng: random.Random) -> SeibergQuiver:
    """Return the theory from its terms, on shuffled nodes, so that nothing tells where it came from."""
    order = rng.sample(quiver.vertices(), len(quiver.vertices()))
    fields = {name: (order[tail], order[head]) for name, (tail, head) in quiver.fields().items()}
    return SeibergQuiver.from_superpotential(quiver.superpotential(), fields)


def far_phase(quiver: SeibergQuiver, rng: random.Random) -> SeibergQuiver:
    tiling, word = quiver._model.potential.toric.tiling, []
    for _ in range(10 * tiling.size):
        word.append(rng.choice(tiling.squares()))
        tiling = tiling.dualize(word[-1])
    return typed_in(quiver.seiberg_dual(word), rng)


def phases(shared: Path | None) -> None:
    shapes = every_polygon(12)
    count, seconds = timed(
        lambda: sum(len(theories.toric(p).toric_phases().up_to_reversal()) for p in shapes)
    )
    print("| Job | Result | Seconds |\n|---|---|---|")
    print(
        f"| All phases of the {len(shapes)} polygons of doubled area up to 12 | {count} phases | {seconds:.2f} |"
    )
    if shared:
        sys.path.append(str(shared / "trials"))
        import tilings

        count, plain = timed(lambda: sum(len(tilings.phases(tilings.from_polygon(p))) for p in shapes))
        print(f"| The same in plain Python | {count} phases | {plain:.2f} ({plain / seconds:.0f}x) |")
    reflexive = [p for p in shapes if len(polygons.lattice_points(p)[1]) == 1]
    rng = random.Random(0)
    typed = [typed_in(q, rng) for p in reflexive for q in theories.toric(p).toric_phases().up_to_reversal()]
    result, seconds = timed(classify, typed)
    print(f"| `classify` on the tilings of the reflexive polygons | {result} | {seconds:.2f} |\n")


def far_pairs(shared: Path | None) -> None:
    rng = random.Random(1)
    sets = {
        name: [[far_phase(theories.toric(corners), rng) for _ in "ab"] for _ in range(3)]
        for name, corners in FAR.items()
    }
    if shared:
        sets["far_phases.json"] = [
            [SeibergQuiver.from_superpotential(**case[end]) for end in ("source", "target")]
            for case in json.loads((shared / "cases/far_phases.json").read_text())
        ]
    print("| Far phases | Nodes | Joined | Longest path | Slowest, s |\n|---|---|---|---|---|")
    for name, pairs in sets.items():
        results, seconds = zip(*(timed(first.find_dual_path, second) for first, second in pairs), strict=True)
        paths, size = [r.path for r in results if r.path], max(len(pair[0].vertices()) for pair in pairs)
        longest = max(map(len, paths), default=0)
        print(f"| {name} | {size} | {len(paths)} of {len(pairs)} | {longest} | {max(seconds):.2f} |")


def chiral() -> None:
    rng, near, deep = random.Random(2), [], []
    for quiver in map(theories.named, CHIRAL):
        nodes = quiver.vertices()
        for steps in [*range(1, 9)] * 10:
            near.append(
                (
                    quiver,
                    quiver.seiberg_dual(rng.choices(nodes, k=steps)).relabel(rng.sample(nodes, len(nodes))),
                )
            )
        far = quiver
        while max(far.theory.ranks) < 10**2000:
            far = far.seiberg_dual(rng.choice(nodes))
        deep.append((quiver, far.relabel(rng.sample(nodes, len(nodes)))))
    print("\n| Chiral catalogue theories | Median with W, µs | Bare, µs |\n|---|---|---|")
    for name, pairs in ("Up to 8 moves apart", near), ("Ranks of over 2,000 digits", deep):
        times: list[list[float]] = [[], []]
        for pair in pairs:
            versions = [pair, [quiver.without_superpotential() for quiver in pair]]
            for kind in rng.sample(range(2), 2):
                times[kind].append(timed(versions[kind][0].find_dual_path, versions[kind][1])[1] * 1e6)
        print(f"| {name} | {statistics.median(times[0]):.0f} | {statistics.median(times[1]):.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, help="the folder of outside cases")
    shared = parser.parse_args().shared
    warm = theories.Ypq(7, 2)  # compile or load the kernels, on a theory that is not timed
    warm.toric_phases().up_to_reversal()[-1].find_dual_path(warm.seiberg_dual([0, 1, 2]))
    phases(shared)
    far_pairs(shared)
    chiral()


if __name__ == "__main__":
    main()
