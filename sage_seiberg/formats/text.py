"""Reading text: each line is a comment, a statement in brackets, or part of a table. None is just skipped."""

import csv
import io
import re
from contextlib import suppress
from typing import Any

from sage_seiberg.formats.grids import read_label, read_written
from sage_seiberg.formats.nested import NotJson, parse_json
from sage_seiberg.formats.numerals import check_width
from sage_seiberg.formats.records import MATRICES, Entry, UnknownKey, key_of
from sage_seiberg.formats.statements import Statement, assemble, attribute_of, quivers_in
from sage_seiberg.formats.tables import COMMENT, Line, read_tables

_PROMPT = re.compile(r"\s*(sage:|\.\.\.\.:|>>>?|julia>|gap>|(In|Out) ?\[[0-9]+\](//\w+Form)?(:=|:|=))")
_IDLE = re.compile(  # lines that cannot bear on a quiver
    r"""\s*(import\ [\w., ]+|from\ [\w.]+\ import\ [\w*, ]+|using\ [\w, ]+|library\(\w+\)
    |((clear|close)(\ all)?;?\s*|clc;?\s*)+
    |```\w*|"?sep=."?|[0-9]+×[0-9]+\ [\w{}(), :]+:|\[[0-9]+\ rows\ x\ [0-9]+\ columns\])\s*$""",
    re.VERBOSE,
)
_COMMENT = re.compile(
    r'\s*("?#(?![A-Z/0]+[!?]|N/A|#+[,;\t])|%|//(?!\s*[A-Z]\w*\s*;?$))'
)  # not a failed formula
_COMMENTED_OUT = re.compile(
    r"(?i)\W*(ranks?|frozen)[ _a-z]{0,9}?[\s:=,;]+[\[{(]?\s*[0-9][-0-9\s,;.]*[\]})]?[\s;*)]*$"
)
# A row as Sage or YAML prints it, and R's row and column numbers.
_BRACKETED_ROW = re.compile(r"\s*(?:- )?(?:([\[({])|[⎡⎢⎣⎛⎜⎝])([-+−0-9\s.,/|e]+)[\])}⎤⎥⎦⎞⎟⎠],?\s*$")
_R_MARGIN = re.compile(r"\s*\[([0-9]+,|,[0-9]+)\]")
_CODE = re.compile(r'[\[({=$]|<\||<-|\\[a-z]|/\*|"""')
_SURELY_CODE = re.compile(
    r"\s*([\w .]+(:=|=|<-)\s*)?[-+\s]*([\[{$\\]|<\|)|.*(\[\s*\[|\{\s*\{)|\s*[\w.\[\]]+ (:=|=|<-) "
)
_ENDS_IN_NUMBERS = re.compile(r"([,;|\s]+[-+.0-9e]*[0-9]){2}[,;|\s]*$")
_NAME_ALONE = re.compile(r"\s*[^\W\d][\w .]*(:?=|:|<-)\s*$")
_PIECE = re.compile(
    r"""(?=["'\#%/(\[{<)\]}|\\\n.])(?:
    (?P<comment>"{3}[\s\S]*?"{3}|/\*[\s\S]*?\*/|\#.*|%(?=\s*([%A-Za-z]|[0-9]+\ [A-Za-z])|[ \t]*\n).*
        |//(?=\ *([a-z]\w*\ \w|[A-Z]\w*\ \w)).*)
    |(?P<string>"(?:[^"\\\n]|\\.)*"|(?<![\w)\]}.'])'(?:[^'\\\n]|\\.)*')
    |(?P<nested>\(\*)|(?P<joined>(?<=[0-9])\\\n(?=[0-9]))
    |(?P<continued>(?<!\\)\\\n|((?<=[0-9,;=\[])|(?<=[0-9,;=\[]\ ))\.{3}\ *\n)
    |(?P<open>[(\[{]|<\||\\begin)|(?P<close>[)\]}]|\|>(?!\s*[a-z])|\\end)|(?P<end>\n))""",
    re.VERBOSE,
)
_FIRST_ROW = re.compile(r"[\[{]\s*[\[{]([^\[\]{}\"';]{1025,})[\]}]")
_MATRIX_IN_CELL = re.compile(r'(?m)(?:^|([,;\t]))"\s*(?:array\()?[\[{][-\s0-9\[{]|([\t;])[\[{]{2}')


def _end_of_comment(text: str, start: int) -> int:
    """Where one of Mathematica's comments ends. They nest."""
    level = 0
    for mark in re.compile(r"\(\*|\*\)").finditer(text, start):
        level += 1 if mark[0] == "(*" else -1
        if not level:
            return mark.end()
    raise ValueError(f"line {text.count(chr(10), 0, start) + 1}: a comment is never closed")


def _logical_line(text: str, start: int) -> tuple[str, int, list[str]]:
    """Return the statement at ``start`` without its comments, the place where it ends, and those comments."""
    parts, comments, level, place, copied = [], [], 0, start, start
    while piece := _PIECE.search(text, place):
        kind, place = piece.lastgroup, piece.end()
        level += (kind == "open") - (kind == "close")
        if kind in ("comment", "nested", "joined", "continued"):
            if kind == "nested":
                place = _end_of_comment(text, piece.start())
            dropped = text[piece.start() : place]
            comments.append(dropped)
            filler = (
                "" if kind == "joined" else " " if kind == "continued" else " " + "\n" * dropped.count("\n")
            )
            parts += [text[copied : piece.start()], filler]
            copied = place
        elif kind == "end" and level <= 0:
            so_far = "".join([*parts[-4:], text[copied:place]]).rstrip()
            if not so_far.endswith((*"=:*+-@", "//")):
                break
    else:
        place = len(text)
    return "".join([*parts, text[copied:place]]).replace("\u2212", "-"), place, comments


class _Reader:
    """Sorts the lines of a file, and collects the statements that they make."""

    def __init__(self, text: str) -> None:
        self.lines = [self._without_prompt(line) for line in text.split("\n")]
        self.text = "\n".join(self.lines) + "\n"
        self.statements: list[Statement] = []
        self.comments: list[Line] = []
        self.program: Any = None
        plain: list[Line] = []
        number, place, after_code = 0, 0, False
        while number < len(self.lines):
            line, end = self.lines[number], place + len(self.lines[number]) + 1
            number += 1
            if _COMMENT.match(line):
                self.comments.append(Line(number, line))
                if not re.search("(?i)froz|coeff", line):
                    plain.append(Line(number, COMMENT))
            elif row := _BRACKETED_ROW.match(line):
                style = (row[1] or "⎡") + "," * ("," in row[2])
                plain.append(Line(number, re.sub(r"[,|]", " ", row[2]), bracketed=style))
            elif not _IDLE.match(line):
                try:
                    if self._is_code(number - 1):
                        end = self._run(place, number)
                        plain.append(Line(number, None))
                        after_code = True
                    else:
                        plain.append(Line(number, line))
                except ValueError as error:
                    if _SURELY_CODE.match(line):
                        raise
                    # It may yet be a title, or a header whose labels have brackets.
                    plain.append(Line(number, line, str(error), after_code=after_code))
            number += self.text.count("\n", place, end) - 1
            place = end
        self.statements += read_tables(plain) + (self.program.statements if self.program else [])
        self.statements.sort(key=lambda statement: statement.line)

    @staticmethod
    def _without_prompt(line: str) -> str:
        prompt = _PROMPT.match(line)
        if not prompt:
            return line
        asks = re.fullmatch(r"\s*(print\()?[\w.]+(\(\))?\)?\s*", line[prompt.end() :])  # its answer follows
        return "" if asks and (not asks[2] or "matrix" in asks[0]) else line[prompt.end() :]

    def _is_code(self, index: int) -> bool:
        line = self.lines[index]
        if _NAME_ALONE.match(line):  # its value follows, in brackets or as a table
            below = next((other for other in self.lines[index + 1 : index + 4] if other.strip()), "")
            is_row = _BRACKETED_ROW.match(below) or _IDLE.match(below) or _R_MARGIN.match(below)
            return bool(_CODE.search(below)) and not is_row and not _NAME_ALONE.match(below)
        if _R_MARGIN.match(line) or not _CODE.search(line.partition(" #")[0]):
            return False
        name, equals, values = line.partition("=")
        is_closed = sum(map(line.count, "([{")) == sum(map(line.count, ")]}"))
        if not equals and is_closed and _ENDS_IN_NUMBERS.search(line[-80:]):
            return False  # a row whose label has brackets, such as SU(2)
        return not (
            equals and attribute_of(name) in ("ranks", "frozen") and re.fullmatch(r"[0-9\s,;]+", values)
        )

    def _run(self, place: int, number: int) -> int:
        from sage_seiberg.formats.expressions import Program

        self.program = self.program or Program()
        code, end, comments = _logical_line(self.text, place)
        self.comments += [Line(number, comment) for comment in comments]
        with suppress(NotJson):  # ten times quicker, for a file with a matrix on each line
            self.program.statements.append(Statement(number, None, parse_json(code)))
            return end
        self.program.run(code, number)
        return end

    def entries(self) -> list[Entry]:
        gaps = [number for number, line in enumerate(self.lines, 1) if not line.strip(" \t,;")]
        entries = assemble(self.statements, gaps)
        for comment in self.comments:
            if said := _COMMENTED_OUT.match(comment.text or ""):
                part = "frozen" if said[1].lower() == "frozen" else "ranks"
                if not any(getattr(entry.theory, part) for entry in entries):
                    raise ValueError(
                        f"line {comment.number}: a comment gives {said[1]}; uncomment or delete it"
                    )
        return entries


def _cell(text: str) -> Any:
    """The value in a cell of a table of quivers."""
    if not _CODE.match(text.removeprefix("array")):
        return read_label(text) if text else None
    if re.fullmatch(r"[\[({][^\[({\n]*[\])}]", text):
        return [read_label(item.strip("'\"")) for item in re.findall(r"[^\s,]+", text[1:-1])]
    found = _Reader(text).statements
    if len(found) != 1:
        raise ValueError("a cell must hold one matrix")
    return found[0].value["matrix"] if isinstance(found[0].value, dict) else found[0].value


def _read_cells(text: str, delimiter: str) -> list[Entry]:
    """Read a table with a quiver in each row, whose header names the parts."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    entries: list[Entry] = []
    header: list[str] = []
    for cells in ([cell.strip() for cell in row] for row in reader):
        if not any(cells) or _COMMENT.match(cells[0]) or _IDLE.match(delimiter.join(cells)):
            continue
        try:
            if not any(_CODE.match(cell.removeprefix("array")) for cell in cells):
                if entries or any(key_of(name) in MATRICES for name in header):
                    raise ValueError("this row has no matrix")
                header = cells
                continue
            values = [_cell(cell) for cell in cells]
            if not header:
                entries += quivers_in(values[0] if len(values) == 1 else values)
                continue
            if any(cells[len(header) :]):
                raise ValueError(f"this row has {len(cells)} cells, and the header {len(header)}")
            named = [(name, value) for name, value in zip(header, values, strict=False) if value is not None]
            fields = dict(
                named[1:] if not header[0] and type(values[0]) is int else named
            )  # pandas counts the rows
            if len(fields) < len(named) - (not header[0]):
                raise ValueError("two columns have the same name")
            entries += quivers_in(fields)
        except (ValueError, TypeError) as error:
            raise ValueError(f"line {reader.line_num}: {error}") from None
    return entries


def read_text(text: str) -> list[Entry]:
    """Read the quivers in JSON, in any bracketed notation, or in tables."""
    if text.startswith("# Created by Octave"):
        text = re.sub(r"(?m)^# name: (\w+)$", r"\1 =", text)
    if fields := read_written(text):
        return quivers_in(fields)
    if row := _FIRST_ROW.search(text, 0, 1 << 20):
        check_width(len(row[1].replace(",", " ").split()), text.count(row[0][-1]) - 1)
    if text.lstrip()[0] in "[{":
        try:
            return quivers_in(parse_json(text))
        except NotJson:
            pass
        except ValueError as error:
            unknown = error if isinstance(error, UnknownKey) else error.__cause__
            if isinstance(unknown, UnknownKey) and (place := text.find(f'"{unknown.key}"')) >= 0:
                raise ValueError(f"line {text.count(chr(10), 0, place) + 1}: {error}") from None
            raise
    elif (cell := _MATRIX_IN_CELL.search(text, 0, 1 << 16)) and not re.search(
        r"[\[{]|(?<!sep)=", text[: cell.start()]
    ):
        before = text[text.rfind("\n", 0, cell.start()) + 1 : cell.start()]
        if not cell[2] or (before.strip() and ":" not in before):
            return _read_cells(text, cell[1] or cell[2] or max(",;\t", key=text.partition("\n")[0].count))
    return _Reader(text).entries()
