"""The files of Bernhard Keller's quiver mutation applet: sections under ``//`` headings."""

import math

import numpy as np

from sage_seiberg.core.integers import to_text
from sage_seiberg.core.matrices import check_size, integer_matrix
from sage_seiberg.formats.records import Entry, build, wholes

Section = list[tuple[int, str]]  # lines, with their numbers


def _split(text: str) -> list[dict[str, Section]]:
    """The sections of each quiver. A second //Matrix within one is its quantum form or its history."""
    quivers: list[dict[str, Section]] = [{}]
    current: Section = []
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("//"):
            heading, current = line[2:].strip().lower(), []
            if heading == "number of points" and "matrix" in quivers[-1]:
                quivers.append({})
            quivers[-1].setdefault(heading, current)
        elif line:
            current.append((number, line))
    return quivers


def _numbers(section: Section) -> list[list[int]]:
    return [wholes(line.split(), f"line {number}") for number, line in section]


def _entry(sections: dict[str, Section]) -> Entry:
    for heading in "Matrix", "Points":
        if not sections.get(heading.lower()):
            raise ValueError(f"found no //{heading} section; is the file complete?")
    if "colored matrix" in sections:
        raise ValueError("this is a coloured quiver, which mutates by another rule")
    check_size(len(sections["matrix"]) - 1)
    shape, *rows = _numbers(sections["matrix"])
    if shape != [len(rows)] * 2 or any(len(row) != len(rows) for row in rows):
        raise ValueError(f"//Matrix announces the size {shape}, but its {len(rows)} rows do not fill that")
    points = [(number, line.split()) for number, line in sections["points"]]  # radius, x, y, then 1 if frozen
    if len(points) != len(rows):
        raise ValueError(f"//Points lists {len(points)} nodes, but //Matrix has {len(rows)}")
    frozen = [node for node, (_, cells) in enumerate(points) if cells[3:4] == ["1"]]
    b, gauge = integer_matrix(rows), sorted(set(range(len(rows))) - set(frozen))
    principal = b[np.ix_(gauge, gauge)]
    if (principal != -principal.T).any() or (np.sign(b) == -np.sign(b.T)).all():
        # The applet mutates the columns of frozen nodes too. If arrows are valued, those part from their rows.
        b[np.ix_(gauge, frozen)] = -b[np.ix_(frozen, gauge)].T
        b[np.ix_(frozen, frozen)] = 0
    return build(b.tolist(), frozen=frozen, kind="exchange")


def read_qmu(text: str) -> list[Entry]:
    """Read the quiver on the applet's screen, and then those that it has stored."""
    quivers = _split(text)
    for announced, *_ in _numbers(quivers[0].get("number of abstract quivers", [])):
        if announced > len(quivers) - 1:
            raise ValueError(f"the file announces {announced} stored quivers, but holds {len(quivers) - 1}")
    return [_entry(sections) for sections in quivers]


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
