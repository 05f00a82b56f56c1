"""One matrix in the cells of a table, with its labels, ranks and frozen nodes."""

import csv
import io
import math
import re
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from sage_seiberg.core.integers import to_text
from sage_seiberg.core.matrices import MAX_NODES
from sage_seiberg.formats.functions import Items
from sage_seiberg.formats.numerals import NUMBER, Real, rational, whole, wholes
from sage_seiberg.formats.records import Entry, key_of, matrix_of, plain_label
from sage_seiberg.formats.statements import LEAST_FLAT, frozen_mask

CORNER = "node"
_ENDS = ("source", "target"), ("from", "to"), ("tail", "head"), ("src", "dst"), ("start", "end")
_MOST_EDGE_COLUMNS = 9
_COUNTS = (
    "weight",
    "multiplicity",
    "count",
    "arrows",
    "number",
)  # names for the third column of a list of arrows


class Row(NamedTuple):
    """The cells of a line, without the empty ones at its end."""

    line: int
    cells: list[str]
    gap: bool = False  # whether a blank line is above it
    ruled: bool = False  # or a rule of dashes
    padding: int = 0  # the number of those empty cells
    bracketed: str = ""  # how it was bracketed
    remarked: bool = False  # whether a comment is above it


def numeric(cells: list[str]) -> bool:
    return all(map(NUMBER.fullmatch, cells))


def keyword(cell: str) -> str | None:
    """Return "ranks" or "frozen" if the cell names one of them."""
    key = key_of(cell.rstrip(":= "))
    return key if key in ("ranks", "frozen") else None


def read_label(cell: str) -> Hashable:
    if cell.startswith("'"):
        return cell[1:]
    return whole(cell, "label") if re.fullmatch(r"0|-?[1-9][0-9]*", cell) else cell


def _counts(cells: list[str]) -> bool:
    """Whether the cells only number the nodes, as 0, 1, ... or 1, 2, ... or R's V1, V2, ..."""
    starts = ("", 0), ("", 1), ("V", 1), ("X", 1), ("Var", 1), ("Column", 1)
    return any(cells == [f"{letters}{i + first}" for i in range(len(cells))] for letters, first in starts)


def _numeric_header(rows: list[Row]) -> bool:
    """Whether the first row is a header of numbers: it repeats the row labels, or counts the columns."""
    cells, below = rows[0].cells, [row.cells[0] for row in rows[1:]]
    if not below:
        return False
    width = len(rows[1].cells)
    if len(cells) == width - 1:
        return cells == below[: len(cells)] or _counts(cells)
    if len(cells) == width > 1 and not numeric(cells[:1]):
        return cells[1:] == below[: width - 1] or (
            _counts(cells[1:]) and numeric(below) and len(below) >= width - 1
        )
    return (
        len(cells) == width > 1
        and below[0] in ("0", "0.0")
        and len(below) >= width
        and _counts(cells)
        and (width > 2 or len(below) == width)
    )


def _without_size(rows: list[Row]) -> list[Row]:
    """Drop a first line that only says how large the matrix is."""
    if len(rows) > 1 and len(rows[0].cells) < len(rows[1].cells):
        shape = [str(len(rows) - 1), str(len(rows[1].cells))]
        if rows[0].cells in (shape, shape[:1]):
            return rows[1:]
    return rows


def _entries(rows: list[Row], columns: list[int], scale: int) -> list[list[Any]]:
    texts: list[list[Any]] = [[row.cells[column] for column in columns] for row in rows]
    if any(re.fullmatch(r"-?0[.,]000", row[0]) for row in texts if row):  # then 3.000 is no thousand
        texts = [list(map(Real, row)) for row in texts]
    if scale != 1:
        texts = [
            [scale * rational(x, f"line {row.line}") for x in cells]
            for row, cells in zip(rows, texts, strict=True)
        ]
    return [wholes(cells, f"line {row.line}", halves=True) for row, cells in zip(rows, texts, strict=True)]


def _has_no_loops(rows: list[Row], diagonal: list[int]) -> bool:
    return not any(row.cells[column].strip("-0.,e+") for row in rows for column in diagonal)


def _check_one_matrix(matrix: list[list[Any]], rows: list[Row]) -> None:
    """Refuse a tall matrix that may as well be a square one with empty cells, or several."""
    height, width = len(matrix), len(matrix[0])
    if height > width and all(row.padding == height - width for row in rows):
        raise ValueError(
            f"line {rows[0].line}: the last cells of each row are empty; fill in zeros, or delete them"
        )
    if (
        width < height < 1 << 12
        and height % width == 0
        and not (rows[0].bracketed and (rows[width].ruled or width < 3))
        and width > 1
    ):
        squares = np.array(matrix, object).reshape(-1, width, width)
        if all(square.any() and (square == -square.T).all() for square in squares):
            raise ValueError(
                f"line {rows[width].line} may start frozen rows or another matrix; "
                "put a blank line above a matrix, or give frozen nodes their columns and a row called frozen"
            )


def _match_labels(labels: list[str], names: list[str], line: int) -> tuple[list[str], list[int] | None]:
    """Return the labels of the nodes, and the order of the columns if it is not that of the rows."""
    for spelling in str, str.casefold:
        places = {spelling(name): place for place, name in enumerate(names)}
        first = list(map(spelling, labels[: len(names)]))
        if sorted(places) == sorted(first) and len(places) == len(names):
            return labels, [places[label] for label in first]
    if names == labels:
        return labels, None
    if _counts(labels) and not numeric(names):  # the first column only counts the rows
        return ([] if _counts(names) or len(names) < len(labels) else names), None
    if _counts(names) and not set(names) & set(labels):
        return labels, None
    raise ValueError(
        f"the row above line {line} reads as a header, so it and the first column must list the same nodes"
    )


def read_grid(
    above: Row | None, rows: list[Row], spaced: bool, scale: int = 1
) -> tuple[dict[str, Any], bool]:
    """Return the fields of a quiver, and whether the line ``above`` is its header and not a title."""
    header, rows = (
        _without_notes(above.cells, rows) if above and not spaced else (above.cells if above else [], rows)
    )
    if own_header := _numeric_header(rows):
        header, rows = rows[0].cells, rows[1:]
    rows = _without_size(rows)
    width = len(rows[0].cells)
    for row in rows:
        if row.bracketed != rows[0].bracketed:
            raise ValueError(
                f"line {row.line} is not bracketed like the rows above; if it gives ranks, call it ranks"
            )
        if len(row.cells) != width:
            hint = "; an empty cell is not read as 0" if row.padding or rows[0].padding else ""
            raise ValueError(
                f"line {row.line} has {len(row.cells)} entries, but line {rows[0].line} has {width}{hint}"
            )
    first = [row.cells[0] for row in rows]
    has_words = not any(map(NUMBER.fullmatch, first))
    if len(header) > width and (any(map(keyword, header)) or set(header[1:]) <= set(first) or not spaced):
        raise ValueError(
            f"line {rows[0].line}: the header names {len(header)} columns, but the rows have {width}; "
            "an empty cell is not read as 0"
        )
    extra = sum(map(bool, map(keyword, header)))
    if len(header) == width - 1 > 0 and (has_words or own_header or width - extra == len(rows) + 1):
        header = ["", *header]
    is_title = (
        len(header) != width
        or width == 1
        or (
            spaced
            and not extra
            and not own_header
            and (not set(header[1:]) & set(first) if has_words else width != len(rows) + 1)
        )
    )
    if is_title:
        header = []
    fields: dict[str, Any] = {}
    columns = [column for column in range(width) if not (header and keyword(header[column]))]
    first = [row.cells[columns[0]] for row in rows] if columns else []
    labels: list[str] = []
    is_index = header and (len(columns) == len(rows) + 1 or header[columns[0]].lower() in ("", CORNER))
    if is_index or not any(map(NUMBER.fullmatch, first)):
        labels, columns = [label.removesuffix(":") if not header else label for label in first], columns[1:]
    if not columns:
        raise ValueError(f"line {rows[0].line}: found no matrix beside the labels")
    names = [header[column] for column in columns] if header else []
    side = math.isqrt(len(columns))
    is_flat = side >= LEAST_FLAT and side * side == len(columns) and not extra
    if (
        labels
        and is_flat
        and len(rows) != len(columns)
        and (_counts(labels) or not set(names) & set(labels))
        and _has_no_loops(rows, columns[:: side + 1])
    ):
        flat = zip(labels, _entries(rows, columns, scale), strict=True)
        quivers = [
            {"name": name, "matrix": [row[i : i + side] for i in range(0, len(row), side)]}
            for name, row in flat
        ]
        return {"matrix": quivers}, bool(header) and not own_header
    if labels and names:
        labels, order = _match_labels(labels, names, rows[0].line)
        columns = [columns[place] for place in order] if order else columns
    elif len(names) == len(rows) and all(names) and (numeric(names) or not _counts(names)):
        labels = names
    fields["matrix"] = Items(_entries(rows, columns, scale), "rows")
    _check_one_matrix(fields["matrix"], rows)
    for label, row, entries in list(zip(labels, rows, fields["matrix"], strict=False))[len(columns) :]:
        if min(entries) > 0 and not numeric([label]) and "frozen" not in map(keyword, header):
            raise ValueError(
                f"line {row.line}: the row {label!r} may give ranks or be a frozen node; "
                "call it ranks, or give it a column"
            )
    if labels:
        fields["labels"] = list(map(read_label, labels))
    for column, key in enumerate(map(keyword, header)):
        if key in fields:
            raise ValueError(f"line {rows[0].line}: there are two columns of {key}")
        if key:
            cells = [row.cells[column] for row in rows]
            if key == "frozen":
                fields[key] = frozen_mask(cells, len(rows), None, None)
            else:
                fields[key] = [whole(cell, f"line {row.line}") for cell, row in zip(cells, rows, strict=True)]
    return fields, bool(header) and not own_header


def edge_columns(header: Row) -> list[int] | None:
    """The columns of the tails and of the heads, if this is the header of a list of arrows."""
    names = [cell.lower() for cell in header.cells] if len(header.cells) < _MOST_EDGE_COLUMNS else []
    return next(([*map(names.index, ends)] for ends in _ENDS if set(ends) <= set(names)), None)


def read_edges(header: Row, rows: list[Row]) -> dict[str, Any]:
    """Return the fields of a table with one arrow, or one bundle of arrows, in each row."""
    columns = edge_columns(header) or []
    for column, name in enumerate(header.cells):
        if name.lower() in _COUNTS and len(columns) == 2:
            columns.append(column)
        elif column not in columns and key_of(name) != "note" and (name or column):  # pandas counts the rows
            raise ValueError(
                f"line {header.line}: the column {name!r} is not understood; a third may be 'weight'"
            )
    edges = []
    for line, cells, *_ in rows:
        if not max(columns) < len(cells) <= len(header.cells) or not all(cells[column] for column in columns):
            raise ValueError(f"line {line}: expected {', '.join(header.cells)}")
        tail, head, *count = (cells[column] for column in columns)
        edges.append([read_label(tail), read_label(head), *wholes(count, f"line {line}", halves=True)])
    return {"edges": edges}


def _without_notes(header: list[str], rows: list[Row]) -> tuple[list[str], list[Row]]:
    """Drop the columns of remarks, and bring a column headed "node" to the front."""
    if any(len(row.cells) > len(header) for row in rows):
        return header, rows
    notes = [i for i, name in enumerate(header) if i and key_of(name) == "note"]
    notes = [i for i in notes if not any(row.cells[i:] and numeric(row.cells[i : i + 1]) for row in rows)]
    columns = [i for i in range(len(header)) if i not in notes]
    columns.sort(key=lambda i: header[i].lower() != CORNER)
    if columns == list(range(len(header))):
        return header, rows
    kept = [row._replace(cells=[row.cells[i] for i in columns if i < len(row.cells)]) for row in rows]
    return [header[i] for i in columns], kept


def read_written(text: str) -> dict[str, Any] | None:
    """Return the fields of a labelled table that is just as we write it, whatever its labels look like."""
    delimiter = text[len(CORNER) : len(CORNER) + 1]
    if not text.startswith(CORNER) or delimiter not in (",", "\t", " "):
        return None
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter)
    labels = next(reader)[1:]
    rows = list(filter(None, reader)) if len(labels) <= MAX_NODES else []
    keys = [row[0] for row in rows[len(labels) :]]
    if [row[0] for row in rows[: len(labels)]] != labels or keys not in (
        [],
        ["ranks"],
        ["frozen"],
        ["ranks", "frozen"],
    ):
        return None
    if any(len(row) != len(labels) + 1 or not numeric(list(set(row[1:]))) for row in rows):
        return None
    values = [wholes(row[1:], f"line {line}", halves=True) for line, row in enumerate(rows, 2)]
    fields = dict(zip(keys, values[len(labels) :], strict=True))
    if "frozen" in fields:
        fields["frozen"] = frozen_mask(fields["frozen"], len(labels), None, None)
    return fields | {"matrix": values[: len(labels)], "labels": list(map(read_label, labels))}


def _write_label(label: Hashable) -> str:
    """Mark with an apostrophe any text that a spreadsheet or our reader would take for something else."""
    label = plain_label(label)
    if isinstance(label, int):
        return to_text(label)
    text = str(label)
    if text != text.strip() or re.search(r"[\t\r\n\xa0]", text):
        raise ValueError(f"a table cannot hold the spacing in the label {text!r}; use json")
    return text if text[:1].isalpha() and not keyword(text) and text.lower() != CORNER else "'" + text


def write_table(entry: Entry, delimiter: str) -> str:
    """Write the matrix, and below it the ranks and the frozen nodes if there are any."""
    theory = entry.theory
    rows = [[to_text(x) for x in row] for row in matrix_of(theory)[1]]
    # In CSV the rows of ranks stay under their columns only if every row has a label.
    if entry.labelled or (delimiter == "," and (theory.ranked or theory.frozen)):
        labels = [_write_label(label) for label in entry.nodes]
        rows = [[CORNER, *labels], *([label, *row] for label, row in zip(labels, rows, strict=True))]
    if theory.ranks is not None:
        rows.append(["ranks", *map(to_text, theory.ranks)])
    if theory.frozen:
        rows.append(["frozen", *("01"[node in theory.frozen] for node in range(theory.size))])
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return out.getvalue()
