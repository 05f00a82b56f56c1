"""One matrix as CSV or plain text, with optional labels, ranks and frozen nodes."""

import csv
import io
import re
from collections.abc import Hashable
from statistics import mode
from typing import NamedTuple

from sage_seiberg.core.integers import to_text
from sage_seiberg.formats.records import NUMBER, Entry, build, matrix_of, plain_label, whole

_KEYWORDS = {"rank": "ranks", "ranks": "ranks", "frozen": "frozen"}
_CORNER = "node"


class _Row(NamedTuple):
    line: int
    cells: list[str]


def _numeric(cells: list[str]) -> bool:
    return all(map(NUMBER.fullmatch, cells))


def _keyword(cell: str) -> str | None:
    return _KEYWORDS.get(cell.lower().rstrip(":= "))


def _is_comment(cells: list[str]) -> bool:
    failed_formula = re.fullmatch(r"#\S+", cells[0]) and cells[1:] and _numeric(cells[1:])  # as in #REF!
    return cells[0].startswith("#") and not failed_formula


def _split(text: str, delimiter: str) -> list[_Row]:
    """The rows that hold something, without their empty last cells."""
    if delimiter == " ":
        text = text.replace("\t", " ").replace("\xa0", " ")
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = []
    for raw in reader:
        cells = [cell.strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not _is_comment(cells):
            rows.append(_Row(reader.line_num, cells))
    while rows and not any(row.cells[0] for row in rows):  # a table that starts in a later column
        rows = [_Row(line, cells[1:]) for line, cells in rows]
    return rows


def _delimiter(text: str) -> str:
    """The separator that finds the most numbers in the last lines."""
    tail = "\n".join([line for line in text.split("\n") if re.match(r"[^#]*[0-9]", line)][-4:])
    return max(";\t,| ", key=lambda d: sum(_numeric([c]) for row in _split(tail, d) for c in row.cells))


def _is_data(cells: list[str], width: int) -> bool:
    """Whether a row belongs to the matrix, even with a slip in it, rather than to a title or header."""
    if _numeric(cells):
        return True
    if len(cells) != width or width < 2 or cells[0].lower() in ("", _CORNER):
        return False
    numbers = sum(_numeric([cell]) for cell in cells[1:])
    return "0" in cells[:2] or numbers >= min(width - 1, max(width - 2, 2))


def _find_header(rows: list[_Row]) -> tuple[list[str], list[_Row]]:
    """Part the last line above the matrix from the matrix's rows."""
    width = mode(len(row.cells) for row in reversed(rows) if row is rows[-1] or "0" in row.cells)
    start = next((i for i, row in enumerate(rows) if _is_data(row.cells, width)), None)
    if start is None:
        raise ValueError("found no row of integers")
    cells = rows[start].cells
    # A header of numbers looks like a row. It repeats the row labels, or counts the columns.
    below = [row.cells[0] for row in rows[start + 1 :]]
    repeats = len(below) == width - 1 > 0 and (
        cells == below or (cells[1:] == below and not _numeric(cells[:1]))
    )
    counts = len(below) == width > 1 and below[0] == "0"
    counts = counts and cells in ([str(i + first) for i in range(width)] for first in (0, 1))
    start += repeats or counts
    return (rows[start - 1].cells if start else []), rows[start:]


def _read_label(cell: str) -> Hashable:
    if cell.startswith("'"):
        return cell[1:]
    return whole(cell, "label") if re.fullmatch(r"0|-?[1-9][0-9]*", cell) else cell


def _write_label(label: Hashable) -> str:
    """Mark with an apostrophe any text that a spreadsheet or our reader would take for something else."""
    label = plain_label(label)
    if isinstance(label, int):
        return to_text(label)
    text = str(label)
    if text != text.strip() or re.search(r"[\t\r\n\xa0]", text):
        raise ValueError(f"a table cannot hold the spacing in the label {text!r}; use json")
    return text if text[:1].isalpha() and not _keyword(text) and text.lower() != _CORNER else "'" + text


def read_table(text: str) -> list[Entry]:
    """Read a matrix, with any separator, below any title."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # one integer can pass the default
    text = re.sub(r"(?m)^[ \t]*[\[(]+(.*?)[\])]+,?[ \t]*$", r"\1", text)  # as Sage and NumPy print
    delimiter = _delimiter(text)
    rows, extras = [], {}
    for row in _split(text, delimiter):
        key, values = _keyword(row.cells[0]), [cell for cell in row.cells[1:] if cell != "="]
        if key is None or not any(map(NUMBER.fullmatch, values)):
            rows.append(row)
        elif key in extras:
            raise ValueError(f"line {row.line}: a second row of {key}")
        else:
            extras[key] = [whole(cell, f"line {row.line}") for cell in values]
    if not rows:
        raise ValueError("found no matrix")
    header, rows = _find_header(rows)
    width = len(rows[0].cells)
    for line, cells in rows:
        if len(cells) != width:
            raise ValueError(f"line {line} has {len(cells)} entries, but line {rows[0].line} has {width}")
    columns = list(range(width))
    if len(header) == width - 1:
        header = ["", *header]
    if len(header) != width:
        if delimiter != " " and len(header) > width and any(map(_keyword, header)):
            raise ValueError(f"the header names {len(header)} columns, but the rows have {width}")
        header = []
    for column, key in enumerate(map(_keyword, header)):
        if key:
            extras[key] = [whole(cells[column], f"line {line}") for line, cells in rows]
            columns.remove(column)
    labels = None
    first = [cells[columns[0]] for _, cells in rows] if columns else []
    if not any(map(NUMBER.fullmatch, first)) or (header and len(columns) == len(rows) + 1):
        labels, columns = first, columns[1:]
    names = [header[column] for column in columns] if header else []
    if labels and names and names != labels[: len(names)]:
        if labels == [str(node) for node in range(len(names))] and not _numeric(names):
            labels = names  # the first column only counts the rows
        elif set(names) & set(labels) or _numeric(labels):
            raise ValueError(
                f"the row above line {rows[0].line} reads as a header, "
                "so it and the first column must list the same nodes in the same order"
            )
    if not labels and len(names) == len(rows) and all(names) and delimiter != " ":
        labels = names  # words above a matrix in plain text may as well be a title
    matrix = [[whole(cells[column], f"line {line}") for column in columns] for line, cells in rows]
    flags = extras.get("frozen", [0] * len(rows))
    if len(flags) != len(rows) or not set(flags) <= {0, 1}:
        raise ValueError(f"frozen needs a 0 or a 1 for each of the {len(rows)} nodes")
    frozen = [node for node, flag in enumerate(flags) if flag]
    return [build(matrix, extras.get("ranks"), frozen, [*map(_read_label, labels)] if labels else None)]


def write_table(entry: Entry, delimiter: str) -> str:
    """Write the matrix, and below it the ranks and the frozen nodes if there are any."""
    theory = entry.theory
    rows = [[to_text(x) for x in row] for row in matrix_of(theory)[1]]
    # In CSV the rows of ranks stay under their columns only if every row has a label.
    if entry.labelled or (delimiter == "," and (theory.ranked or theory.frozen)):
        labels = [_write_label(label) for label in entry.nodes]
        rows = [[_CORNER, *labels], *([label, *row] for label, row in zip(labels, rows, strict=True))]
    if theory.ranks is not None:
        rows.append(["ranks", *map(to_text, theory.ranks)])
    if theory.frozen:
        rows.append(["frozen", *("01"[node in theory.frozen] for node in range(theory.size))])
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()
