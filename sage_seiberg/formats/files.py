"""Choosing a format, and moving text to and from the disk."""

import csv
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from sage_seiberg.formats import extras
from sage_seiberg.formats.atomic import replacing
from sage_seiberg.formats.grids import write_table
from sage_seiberg.formats.nested import write_authors, write_braces, write_json
from sage_seiberg.formats.qmu import read_qmu, write_qmu
from sage_seiberg.formats.records import Entry

PathLike = str | os.PathLike[str]
_NUMPY, _ZIP, _MATLAB = b"\x93NUMPY", b"PK\x03\x04", b"MATLAB "  # how those files begin


def _single(write_one: Callable[[Entry], str], entries: Sequence[Entry]) -> str:
    if len(entries) != 1:
        raise ValueError(f"this format holds one quiver, not {len(entries)}; use json")
    return write_one(entries[0])


FORMATS: dict[
    str, Callable[[Sequence[Entry]], str]
] = {  # how each is written; the content says how to read it
    "json": write_json,
    "authors": write_authors,
    "csv": partial(_single, partial(write_table, delimiter=",")),
    "tsv": partial(_single, partial(write_table, delimiter="\t")),
    "txt": partial(_single, partial(write_table, delimiter=" ")),
    "m": write_braces,
    "wl": write_braces,
    "qmu": partial(_single, write_qmu),
}


def _known(format: str) -> str:
    if format not in FORMATS:
        raise ValueError(
            f"unknown format {format!r}; the formats that can be written are {', '.join(FORMATS)}"
        )
    return format


def _suffix(path: PathLike) -> str:
    return Path(path).suffix[1:].lower()


def loads(text: str, format: str | None = None) -> list[Entry]:
    """The quivers in ``text``, whose notation is told from the text itself."""
    from sage_seiberg.formats.text import read_text

    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if not text or text.isspace():
        raise ValueError("it is empty")
    is_applets = "//" in text and re.search(r"(?mi)^[ \t]*//[ \t]*Matrix[ \t]*$", text)
    return read_qmu(text) if (format and _known(format) == "qmu") or is_applets else read_text(text)


def dumps(entries: Sequence[Entry], format: str = "json") -> str:
    """The text of a file that holds ``entries``."""
    if _known(format) not in ("json", "m", "wl"):
        for entry in entries:
            extras.check_bare(entry, format)
        entries = [entry._replace(lineage=None) for entry in entries]
    return FORMATS[format](entries)


@contextmanager
def _naming(path: PathLike) -> Iterator[Path]:
    """Put a file's name on any complaint about it."""
    try:
        yield Path(path).expanduser()
    except UnicodeDecodeError:
        raise ValueError(
            f"{path}: this is not UTF-8 text; save it as UTF-8 (for a .sobj file, use Sage's load)"
        ) from None
    except (ValueError, TypeError, csv.Error) as error:
        raise ValueError(f"{path}: {error}") from None


@contextmanager
def reading(path: PathLike) -> Iterator[str]:
    """Yield a file's text, and put its name on any complaint about it."""
    with _naming(path) as file:
        yield file.read_text(encoding="utf-8-sig")


def write_text(path: PathLike, text: str) -> None:
    """Write all of ``text``, or leave the file as it was."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def read(path: PathLike, format: str | None = None) -> list[Entry]:
    """The quivers in a file, whose content says what kind it is."""
    with _naming(path) as file, file.open("rb") as stream:
        start = stream.read(len(_MATLAB))
        if start.startswith((_NUMPY, _ZIP)) or (start == _MATLAB and _suffix(path) == "mat"):
            from sage_seiberg.formats.arrays import read_arrays

            return read_arrays(file, start)
        text = (start + stream.read()).decode("utf-8")
        return loads(text, format or ("qmu" if _suffix(path) == "qmu" else None))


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
