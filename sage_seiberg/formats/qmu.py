"""The files of Bernhard Keller's quiver mutation applet: sections under ``//`` headings."""

import math

from sage_seiberg.core.integers import to_text
from sage_seiberg.formats.records import Entry, build, wholes


def read_qmu(text: str) -> list[Entry]:
    """Read the quiver on the applet's screen. Later matrices in the file are its history."""
    sections: dict[str, list[tuple[int, list[str]]]] = {}
    current: list[tuple[int, list[str]]] = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("//"):
            current = []
            sections.setdefault(line[2:].strip().lower(), current)
        elif line:
            current.append((number, line.split()))
    for heading in "Matrix", "Points":
        if not sections.get(heading.lower()):
            raise ValueError(f"found no //{heading} section; is the file complete?")
    if "colored matrix" in sections:
        raise ValueError("this is a coloured quiver, which mutates by another rule")
    shape, *rows = (wholes(cells, f"line {number}") for number, cells in sections["matrix"])
    if shape != [len(rows)] * 2:
        raise ValueError(f"//Matrix announces the size {shape}, but has {len(rows)} rows")
    points = sections["points"]  # radius, x, y, then 1 if frozen
    if len(points) != len(rows):
        raise ValueError(f"//Points lists {len(points)} nodes, but //Matrix has {len(rows)}")
    frozen = [node for node, (_, cells) in enumerate(points) if cells[3:4] == ["1"]]
    return [build(rows, frozen=frozen, kind="exchange")]


def write_qmu(entry: Entry) -> str:
    """Write the exchange matrix, with the nodes on a circle. The applet numbers them itself."""
    theory = entry.theory
    if theory.ranked:
        raise ValueError("a .qmu file cannot hold ranks; drop them with without_ranks() or --no-ranks")
    if theory.paired:
        raise ValueError("a .qmu file cannot hold vector-like pairs; use another format")
    size = theory.size
    lines = ["//Number of points", str(size), "//Vertex radius", "9", "//Labels shown", "1"]
    lines += ["//Matrix", f"{size} {size}", *(" ".join(map(to_text, row)) for row in theory.exchange)]
    lines.append("//Points")
    for node in range(size):
        angle = 2 * math.pi * node / size
        x, y = 250 + 200 * math.sin(angle), 250 - 200 * math.cos(angle)
        lines.append(f"9 {x:.1f} {y:.1f} {int(node in theory.frozen)}")
    lines += ["//Historycounter", "-1", "//History", "", "//Cluster is null", ""]
    return "\n".join(lines)
