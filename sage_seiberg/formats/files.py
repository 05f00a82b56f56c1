"""Choosing a format, and moving text to and from the disk."""

import csv
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sage_seiberg.formats.atomic import replacing
from sage_seiberg.formats.nested import read_braces, read_json, write_authors, write_braces, write_json
from sage_seiberg.formats.qmu import read_qmu, write_qmu
from sage_seiberg.formats.records import Entry
from sage_seiberg.formats.tables import read_table, write_table

PathLike = str | os.PathLike[str]


def _single(write_one: Callable[[Entry], str], entries: Sequence[Entry]) -> str:
    if len(entries) != 1:
        raise ValueError(f"this format holds one quiver, not {len(entries)}; use json")
    return write_one(entries[0])


FORMATS: dict[str, tuple[Callable[[str], list[Entry]], Callable[[Sequence[Entry]], str]]] = {
    "json": (read_json, write_json),
    "authors": (read_json, write_authors),
    "csv": (read_table, partial(_single, partial(write_table, delimiter=","))),
    "tsv": (read_table, partial(_single, partial(write_table, delimiter="\t"))),
    "txt": (read_table, partial(_single, partial(write_table, delimiter=" "))),
    "m": (read_braces, write_braces),
    "wl": (read_braces, write_braces),
    "qmu": (read_qmu, partial(_single, write_qmu)),
}


def _known(format: str) -> str:
    if format not in FORMATS:
        raise ValueError(f"unknown format {format!r}; the formats are {', '.join(FORMATS)}")
    return format


def _suffix(path: PathLike) -> str:
    return Path(path).suffix[1:].lower()


def _recognise(text: str) -> str:
    if re.search(r"(?mi)^\s*//\s*Matrix\s*$", text):
        return "qmu"
    if re.match(r'[\s\[]*\{\s*"|\s*\[\s*\]', text):
        return "json"
    if re.search(r'\{\s*\{[-\s0-9]|<\|\s*"|\[\s*\[[-\s0-9]+[,\]]\s*[-0-9,].*\]\s*,\s*\[', text):
        return "m"
    return "txt"


def loads(text: str, format: str | None = None) -> list[Entry]:
    """The quivers in ``text``, whose format is recognised unless given."""
    text = re.sub(r"\r\n?", "\n", text.removeprefix("\ufeff"))
    if not text.strip():
        raise ValueError("it is empty")
    return FORMATS[_known(format or _recognise(text))][0](text)


def dumps(entries: Sequence[Entry], format: str = "json") -> str:
    """The text of a file that holds ``entries``."""
    return FORMATS[_known(format)][1](entries)


@contextmanager
def reading(path: PathLike) -> Iterator[str]:
    """Yield a file's text, and put its name on any complaint about it."""
    try:
        yield Path(path).expanduser().read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError(f"{path}: this is not UTF-8 text; save it as UTF-8") from None
    except (ValueError, TypeError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


def write_text(path: PathLike, text: str) -> None:
    """Write all of ``text``, or leave the file as it was."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def read(path: PathLike, format: str | None = None) -> list[Entry]:
    """The quivers in a file. The suffix gives the format; a .txt file may hold any."""
    if format is None and _suffix(path) in FORMATS.keys() - {"txt"}:
        format = _suffix(path)
    with reading(path) as text:
        return loads(text, format)


def read_one(path: PathLike, name: str | None = None, format: str | None = None) -> Entry:
    """The only quiver in a file, or the one with this name or position."""
    entries = read(path, format)
    if name is None:
        chosen = entries
    else:
        chosen = [entry for entry in entries if entry.name == name]
        chosen = chosen or [entry for index, entry in enumerate(entries) if str(index) == str(name)]
    if len(chosen) != 1:
        called = "" if name is None else f" named {name!r}"
        names = [entry.name or str(index) for index, entry in enumerate(entries)]
        choices = f"; name one of {', '.join(names[:12])}{', ...' * (len(names) > 12)}" if names else ""
        raise ValueError(f"{path} holds {len(chosen)} quivers{called}{choices}")
    return chosen[0]


def write(path: PathLike, entries: Sequence[Entry], format: str | None = None) -> None:
    """Write quivers to a file, in the format that its suffix names unless one is given."""
    write_text(path, dumps(entries, format or _suffix(path)))
