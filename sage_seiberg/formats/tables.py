"""Finding the matrices, ranks and titles among lines of CSV or plain text."""

import csv
import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any, NamedTuple

from sage_seiberg.core.matrices import MAX_NODES
from sage_seiberg.formats.functions import Items
from sage_seiberg.formats.grids import (
    CORNER,
    Row,
    edge_columns,
    keyword,
    numeric,
    read_edges,
    read_grid,
    read_label,
)
from sage_seiberg.formats.numerals import NUMBER, check_width
from sage_seiberg.formats.statements import Statement, attribute_of

_RULE = re.compile(r"(?=[-=\s|+:]*$).*[-=]{2}")
_ATTRIBUTE = re.compile(r'[\s,;|"]*([^\W\d][\w ]*?)\s*[:=]"?(.*)')
_HEADING = re.compile(r"([^\W\d][\w .]*?)\s*(:?=|:|<-)")
_MORE_COLUMNS = re.compile(
    r"\s*(?:Columns? ([0-9]+)(?: (?:through|to|and) [0-9]+)?:?|\[,([0-9]+)\](?:\s*\[,[0-9]+\])*)\s*$"
)
_MATLAB_SCALE = re.compile(r"\s*1\.0+e\+([0-9]{1,3}) \*\s*$")
_MATLAB_DECIMALS = 4
# A title may number or date a table. It may not compute, or speak of ranks, frozen nodes or the direction of arrows.
_NOT_A_TITLE = re.compile(
    r"""(?i)[=*@{}\[\]\\]|->|<-|^\W|[-+/^]$|(^|\s)-?[0-9]+[\s,;]+-?[0-9]+($|[\s,;])
    |^(?!table|quiver|matrix|fig|example|phase|model|theory|page|sheet|case|step|seed|class|version|report)[\w:]+[\s,;:]+-?[0-9.]+$
    |^(ranks?|frozen)\b|(rank|froz|freez|flavou?r).*[0-9:]|[0-9].*(rank|froz|freez|flavou?r)|\b(is|are)\ frozen
    |transpos|negat|revers|minus|multipl[yi](?!cit)|scale|factor|\btimes\b""",
    re.VERBOSE,
)
COMMENT = "#"  # stands for a line that is a comment
_DELIMITERS = ";\t,| "
_SAMPLE = 4  # lines from which the separator is told
_MARGIN = 3  # columns beside a matrix: labels, ranks and frozen flags


class Line(NamedTuple):
    """A line of the file. Without ``text``, it marks where a statement in brackets stands."""

    number: int
    text: str | None
    error: str | None = None  # why it is no statement, if it looks like one
    bracketed: str = ""  # the bracket that was around it, and its comma
    after_code: bool = False


def _cells(text: str, delimiter: str) -> list[str]:
    if delimiter == " ":
        text = text.replace("\t", " ").replace("\xa0", " ").strip()
    if '"' in text:
        csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # one integer can pass the default
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    else:
        cells = text.split(None if delimiter == " " else delimiter)
    return list(map(str.strip, cells))


def _count(cells: list[str]) -> int:
    numbers = set(filter(NUMBER.fullmatch, set(cells)))
    return sum(map(numbers.__contains__, cells))


def _delimiter(lines: list[Line]) -> str:
    """The separator that finds the most numbers in the last lines of the matrix."""
    texts = (line.text or "" for line in reversed(lines) if not line.bracketed)
    rows = (
        text for text in texts if re.search("[0-9]", text) and not re.match(r"(?i)\W*(rank|frozen)", text)
    )
    sample = [text[: 1 << 12].rstrip("; ") for text in islice(rows, _SAMPLE)]
    for delimiter in _DELIMITERS:  # so that "Node 1" between tabs stays one label
        split = [[cell for cell in _cells(text, delimiter) if cell] for text in sample[:2]]
        if split and all(
            cells[1:] and numeric(cells[1:]) and not re.match(r"\S*[0-9]\s", cells[0]) for cells in split
        ):
            return delimiter
    last = [line.text or "" for line in lines if line.text != COMMENT][-_SAMPLE:]
    return max(
        _DELIMITERS,
        key=lambda d: (sum(_count(_cells(text, d)) for text in sample), sum(d in text for text in last)),
    )


def _check_size(lines: list[Line], delimiter: str) -> None:
    long = [line for line in lines if len(line.text or "") > 2 * MAX_NODES]
    if long:
        cells = _cells(long[len(long) // 2].text or "", " " if long[0].bracketed else delimiter)
        width = _count(cells)
        if width > MAX_NODES + _MARGIN and not (
            len(lines) < width - _MARGIN and int((width - 1) ** 0.5) ** 2 == width - 1
        ):
            check_width(width, len(long))


def _attribute(line: Line, cells: list[str], delimiter: str) -> Statement | None:
    """Read a line such as ``ranks: 1 2 3``, whose separator may differ from the table's."""
    text = line.text or ""
    marked = _ATTRIBUTE.match(text) or re.match(r'(?i)[\s,;|"]*(ranks?|frozen)\b"?(.*)', text)
    filled = [cell for cell in cells if cell]
    if marked and attribute_of(marked[1]):
        name, rest = marked[1], marked[2].partition(" #")[0]
    elif keyword(filled[0]):
        name, rest = filled[0], delimiter.join(filled[1:])
    else:
        return None
    key = attribute_of(name)
    if key in ("name", "note"):
        return Statement(line.number, name, rest.strip(" \t,;\"'"))
    values = [cell for cell in _cells(rest, delimiter) if cell]
    if not all(map(NUMBER.fullmatch, values)) or len(values) < 2:
        values = [value.strip('"') for value in re.findall(r'"[^"]*"|[^\s,;|]+', rest)]
    if not values:
        return None
    if key == "size" or (key == "labels" and len(values) == 1 and numeric(values)):
        return Statement(line.number, name, read_label(values[0]) if len(values) == 1 else values)
    return Statement(line.number, name, values if key == "ranks" else list(map(read_label, values)))


def _is_data(cells: list[str], above: Row | None, header: Row | None) -> bool:
    """Whether a row belongs to a matrix, even with a slip in it, rather than to a title or header."""
    numbers = _count(cells)
    if numbers == len(cells) or (above and numbers and len(cells) == len(above.cells)):
        return True
    names = {cell.casefold() for cell in header.cells if cell and not numeric([cell])} if header else set()
    if numbers and any(cell.casefold() in names for cell in cells):
        return True
    if any(map(keyword, cells[-2:])) or (cells[0].lower() in ("", CORNER) and not above):
        return False
    return ("0" in cells[:2] and 2 * numbers >= len(cells) - 1) or numbers >= max(len(cells) - 1, 2)


class _Table:
    """The statements that a run of plain lines makes."""

    def __init__(self, lines: list[Line]) -> None:
        self.lines = {line.number: line for line in lines}
        self.delimiter = _delimiter(lines)
        _check_size(lines, self.delimiter)
        self.statements: list[Statement] = []
        self.words: list[Row] = []  # the lines of words since the last matrix
        self.rows: list[Row] = []
        self.earlier: list[Row] = []  # the columns of this matrix that were printed before
        self.scale = 1
        rows = self._without_indent(list(self._split(lines)))
        for index, row in enumerate(rows):
            if edge_columns(row) and len(rows) > index + 1 and self._lists_arrows(row, rows[index + 1]):
                self._close()
                self._add_edges(row, rows[index + 1 :])
                break
            self._add(row)
        self._close()
        self._pass_over(self.words)

    def _split(self, lines: list[Line]) -> Iterator[Row]:
        gap = ruled = remarked = False
        for line in lines:
            text = line.text or ""
            if text == COMMENT or _RULE.match(text):
                ruled, remarked = ruled or text != COMMENT, remarked or text == COMMENT
                continue
            if (
                re.search(r"(^|[\s,])(\.\.\.?|…|⋮|⋱)($|[\s,])", text)
                if ".." in text or not text.isascii()
                else False
            ):
                raise ValueError(f"line {line.number}: the matrix was printed with entries left out")
            text = re.sub(r"^\s*\[[0-9]+,\]", "", text)  # R's row numbers
            if "⋅" in text:
                text = re.sub(r"(?<!\S)⋅(?!\S)", "0", text)  # Julia's sparse zeros
            if "#" in text or "%" in text:
                text = re.sub(r"(?<=[0-9;])\s+[#%] .*", "", text)
            if self.delimiter == " ":
                text = text.rstrip("; ")
            cells = _cells(text, " " if line.bracketed else self.delimiter)
            width = len(cells)
            while cells and not cells[-1]:
                cells.pop()
            if cells:
                yield Row(line.number, cells, gap, ruled, width - len(cells), line.bracketed, remarked)
            gap, ruled, remarked = not cells, False, False

    @staticmethod
    def _without_indent(rows: list[Row]) -> list[Row]:
        """Move left a table that starts in a later column."""
        wide = [row for row in rows if row.cells[0] and _count(row.cells[:4]) > 1][:1] or [
            row for row in rows if _count(row.cells) > 1
        ]
        indent = min((next(i for i, cell in enumerate(row.cells) if cell) for row in wide or rows), default=0)
        return [row if any(row.cells[:indent]) else row._replace(cells=row.cells[indent:]) for row in rows]

    def _add(self, row: Row) -> None:
        line = self.lines[row.line]
        if scale := _MATLAB_SCALE.match(line.text or ""):
            if int(scale[1]) > _MATLAB_DECIMALS:
                raise ValueError(
                    f"line {row.line}: MATLAB has rounded these entries; save them with writematrix"
                )
            self._close()
            self.scale = 10 ** int(scale[1])
        elif more := _MORE_COLUMNS.match(line.text or ""):
            if int(more[1] or more[2]) == 1:
                self._close()
            else:
                self.earlier, self.rows = self._joined(), []
                if not self.earlier or len(self.earlier[0].cells) + 1 != int(more[1] or more[2]):
                    raise ValueError(f"line {row.line}: the columns before these are missing")
        elif (attribute := _attribute(line, row.cells, self.delimiter)) and self._is_attribute(
            row, attribute
        ):
            self.statements.append(attribute)
        elif _is_data(row.cells, self.rows[-1] if self.rows and not row.gap else None, self._header(row)):
            if row.gap and self.rows and self.words and attribute_of(self._name(self.words[-1])):
                self._close()
            self.rows.append(row)
        else:
            self._close()
            self.words.append(row)

    def _header(self, row: Row) -> Row | None:
        """The line that may be the header over this row."""
        is_header = self.words and len(self.words[-1].cells) >= len(row.cells) and self.delimiter != " "
        return self.words[-1] if is_header else None

    def _is_attribute(self, row: Row, attribute: Statement) -> bool:
        """Without a colon, words after ``rank`` may be a header. ``N: 0 1`` is a row with its label."""
        if attribute_of(attribute.name) not in ("ranks", "frozen"):
            return _count(row.cells) < 2 or attribute_of(attribute.name) == "labels"
        return bool(_ATTRIBUTE.match(self.lines[row.line].text or "")) or numeric([str(attribute.value[0])])

    def _lists_arrows(self, header: Row, below: Row) -> bool:
        """Nodes may be called "source" and "target" too, and a title may say "from A to B"."""
        is_title = self.delimiter == " " and len(header.cells) > 3
        return not is_title and below.cells[0] not in header.cells

    def _add_edges(self, header: Row, rows: list[Row]) -> None:
        edges = []
        for row in rows:
            attribute = _attribute(self.lines[row.line], row.cells, self.delimiter)
            if attribute and attribute_of(attribute.name) in ("ranks", "frozen"):
                self.statements.append(attribute)
            else:
                edges.append(row)
        self.statements.append(Statement(header.line, None, read_edges(header, edges)))

    def _joined(self) -> list[Row]:
        if self.earlier and len(self.earlier) != len(self.rows):
            raise ValueError(f"line {self.earlier[0].line}: the parts of this matrix have different heights")
        pairs = zip(self.earlier, self.rows, strict=False)
        return [left._replace(cells=left.cells + right.cells) for left, right in pairs] or self.rows

    def _name(self, row: Row) -> str:
        text = (self.lines[row.line].text or "").strip(' \t,;|"')
        heading = _HEADING.fullmatch(text)
        return heading[1] if heading else text

    def _close(self) -> None:
        """Turn the rows so far, with the words above them, into statements."""
        rows, words, scale = self._joined(), self.words, self.scale
        if not rows:
            return
        self.rows, self.earlier, self.words, self.scale = [], [], [], 1
        if words and attribute_of(name := self._name(words[-1])) in ("ranks", "frozen") and scale == 1:
            self._pass_over(words[:-1])
            self.statements.append(Statement(rows[0].line, name, Items((row.cells for row in rows), "lines")))
            return
        for block in _blocks(rows):
            is_heading = words and _HEADING.fullmatch((self.lines[words[-1].line].text or "").strip())
            header = words[-1] if words and not is_heading else None
            fields, has_header = read_grid(
                header, block, self.delimiter == " " or bool(block[0].bracketed), scale
            )
            titles = words[:-1] if has_header or is_heading else words
            self._pass_over(titles)
            named = words[-1:] if is_heading else titles[-1:]
            title = self._name(named[0]) if named else None
            value: Any = fields["matrix"] if len(fields) == 1 else fields
            self.statements.append(Statement(block[0].line, None if attribute_of(title) else title, value))
            words = []

    def _pass_over(self, rows: list[Row]) -> None:
        """Refuse the lines of words that are more than titles."""
        for row in rows:
            line = self.lines[row.line]
            text = " ".join(filter(None, row.cells)) if self.delimiter != " " else (line.text or "").strip()
            attribute = _attribute(line, row.cells, self.delimiter)
            if attribute and attribute_of(attribute.name) == "frozen":
                self.statements.append(attribute)
            elif _NOT_A_TITLE.search(text) or (line.after_code and re.search(r"\w\(", text)):
                raise ValueError(
                    line.error
                    or f"line {row.line}: cannot tell what {text[:60]!r} means; if it is a remark, put # first"
                )


def _blocks(rows: list[Row]) -> Iterator[list[Row]]:
    """Split rows at each blank line that follows a whole matrix, and at each comment between two."""
    if all(row.gap for row in rows[1:]) and len(rows[0].cells) > 1:
        yield rows  # double spacing
        return
    start = 0
    for index, row in enumerate(rows):
        above = rows[index - 1].cells
        is_another = row.remarked and row.cells[0].strip("0.e+") == "" and len(rows) - index >= len(row.cells)
        if (
            (row.gap or is_another)
            and index - start >= len(above) - (not numeric(above[:1])) > 0
            and not row.ruled
        ):
            if index - start == 1 and above != ["0"]:
                continue  # the size, on a line of its own
            yield rows[start:index]
            start = index
    yield rows[start:]


def read_tables(lines: list[Line]) -> list[Statement]:
    """The matrices and attributes in the lines that are not statements in brackets."""
    runs = (list(run) for is_code, run in groupby(lines, lambda line: line.text is None) if not is_code)
    return [
        found
        for run in runs
        if any((line.text or "").strip(f" {COMMENT}") for line in run)
        for found in _Table(run).statements
    ]
