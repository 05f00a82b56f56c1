"""From quivers and the user's options to diagrams: which nodes are drawn as one block, and where they go."""

from collections.abc import Collection, Hashable, Sequence

import numpy as np

from sage_seiberg.core.model import Model
from sage_seiberg.core.theory import Theory
from sage_seiberg.face.pictures import layout
from sage_seiberg.face.pictures.diagram import Diagram, Frame, lay_out, node_radius
from sage_seiberg.face.pictures.geometry import Points, closest, on_circle

FEWEST_IN_BLOCKS = 5  # nodes of a quiver that is drawn in blocks by default
MOST_BLOCKS = 0.7  # blocks for each of its nodes
_NEARLY = 1.25
_NAMES_A_LINE = 5  # beside a block


def equal_nodes(models: Sequence[Model], apart: Collection[int]) -> list[list[int]]:
    """Group the nodes that have the same arrows and rank in each of ``models``, except for those ``apart``."""
    keys: list[tuple[Hashable, ...]] = [
        (node in apart and node + 1,) for node in range(models[0].theory.size)
    ]
    for model in models:
        arrows = model.theory.arrows
        rows = zip(keys, model.kinds(), np.hstack([arrows, arrows.T]).tolist(), strict=True)
        keys = [(*key, kind, *row) for key, kind, row in rows]
    groups: dict[Hashable, list[int]] = {}
    for node, key in enumerate(keys):
        groups.setdefault(key, []).append(node)
    return list(groups.values())


def _blocks_help(theory: Theory, blocks: list[list[int]]) -> bool:
    """Blocks must save many nodes, and a tree is clearer without them."""
    few = theory.size >= FEWEST_IN_BLOCKS and len(blocks) <= MOST_BLOCKS * theory.size
    return few and int(np.count_nonzero(theory.arrows)) >= theory.size


def _listed(names: list[str]) -> str:
    numbers = [int(name) for name in names if name.isdecimal() and len(name) < 10]
    if len(numbers) == len(names) > 3 and numbers == list(range(numbers[0], numbers[0] + len(names))):
        return f"{names[0]} to {names[-1]}"
    lines = (names[start : start + _NAMES_A_LINE] for start in range(0, len(names), _NAMES_A_LINE))
    return ",\n".join(map(", ".join, lines))


def _automatic(theories: list[Theory]) -> Points | None:
    """Suit all the arrows of small theories at once; of large ones, the first that has nearly the fewest."""
    present = np.array([theory.arrows != 0 for theory in theories])
    sizes = present.sum((1, 2))
    small = theories[0].size <= layout.SMALL
    arrows = present.any(0) if small else present[(sizes <= _NEARLY * sizes.min()).argmax()]
    return layout.automatic(np.asarray(arrows), theories[0].weights == 0)


def diagrams(
    models: Sequence[Model],
    names: list[str],
    marks: Sequence[Collection[int]],
    places: Points | str | None,
    blocks: bool | None,
) -> list[Diagram]:
    """Return a diagram of each theory, all with the same nodes at the same places.

    ``places`` has a point for each node, or is ``"circular"``, or is ``None`` for the default.
    """
    groups = [[node] for node in range(len(names))]
    if blocks or (blocks is None and places is None):
        equal = equal_nodes(models, {node for marked in marks for node in marked})
        groups = equal if blocks or _blocks_help(models[0].theory, equal) else groups
    firsts = [group[0] for group in groups]
    frames = [Frame.of(model).on(firsts) for model in models]
    theories = [frame.theory for frame in frames]
    radius = max(node_radius(frame, [names[node] for node in firsts]) for frame in frames)
    found = places[firsts] if isinstance(places, np.ndarray) else None if places else _automatic(theories)
    gap = (4.6 if radius > 0.7 else 3.4) * radius + 1.1  # centimetres between the closest nodes
    if places is None and found is not None and len(groups) > layout.SMALL:
        numbered = models[0].ranks is not None or any(theory.arrows.max() > 1 for theory in theories)
        gap *= closest(found) * (0.9 if numbered else 0.7)
    labels = [_listed([names[node] for node in group]) for group in groups]
    return [
        lay_out(
            frame,
            on_circle(len(groups)) if found is None else found,
            radius,
            gap,
            labels,
            list(map(len, groups)),
            {i for i, group in enumerate(groups) if group[0] in marked},
        )
        for frame, marked in zip(frames, marks, strict=True)
    ]
