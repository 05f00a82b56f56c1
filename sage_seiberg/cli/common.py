"""What the commands share: options, exit codes, and quivers given as files or names."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from sage_seiberg.cli.exits import Exit as Exit

if TYPE_CHECKING:
    from sage_seiberg.formats import Entry

Quiver = Annotated[str, typer.Argument(help="A catalogue name, a file, or FILE:NAME for one of a list.")]
Quivers = Annotated[list[str], typer.Argument(help="Catalogue names, or files of one or more quivers.")]
Json = Annotated[bool, typer.Option("--json", help="Print the answer as JSON.")]
NoRanks = Annotated[bool, typer.Option("--no-ranks", help="Drop the ranks: plain quiver mutation.")]
Timeout = Annotated[float, typer.Option(help="Seconds before giving up.")]
Seed = Annotated[int, typer.Option(min=0, help="Seed of the random choices.")]
Jobs = Annotated[int, typer.Option(help="Worker processes; -1 for one on each core.")]


def _is_file(text: str) -> bool:
    # Unlike Path's, these are false for a name too long to be a file's.
    return os.path.exists(text) and not os.path.isdir(text)  # noqa: PTH110, PTH112


def _entries(argument: str, only_one: bool) -> list[Entry]:
    from sage_seiberg import formats
    from sage_seiberg.catalogue import names as catalogue

    file, _, name = argument.rpartition(":")
    if _is_file(argument):
        return [formats.read_one(argument)] if only_one else formats.read(argument)
    if _is_file(file):
        return [formats.read_one(file, name)]
    if Path(file or argument).suffix:
        raise FileNotFoundError(f"there is no file {file or argument}")
    theory, lineage, linear = catalogue.model(argument)
    return [formats.Entry(theory, None, argument, lineage, linear)]


def load_all(arguments: list[str], no_ranks: bool = False, only_one: bool = False) -> list[Entry]:
    """Every quiver that the arguments name, each with a name to show."""
    from sage_seiberg.formats.extras import without_ranks

    loaded = []
    for argument in arguments:
        entries = _entries(argument, only_one)
        for index, entry in enumerate(entries):
            name = entry.name or (argument if len(entries) == 1 else f"{argument}:{index}")
            loaded.append((without_ranks(entry) if no_ranks else entry)._replace(name=name))
    return loaded


def load(argument: str, no_ranks: bool = False) -> Entry:
    """The one quiver that an argument names."""
    return load_all([argument], no_ranks, only_one=True)[0]


def check_output(output: Path | None, inputs: Iterable[str | Path]) -> None:
    """Refuse an output that cannot be written, or that is one of the inputs under any name."""
    from sage_seiberg.formats.atomic import destination

    if output is None or not (final := destination(output)).exists():
        return
    for argument in map(str, inputs):
        file = argument if _is_file(argument) else argument.rpartition(":")[0]
        if _is_file(file) and final.samefile(file):
            raise ValueError(f"writing {output} would overwrite the input {argument}; choose another file")


def given(**options: Any) -> dict[str, Any]:
    """The options that the user set; the others keep the library's defaults."""
    return {name: value for name, value in options.items() if value is not None}


def report(as_json: bool, answer: Any, *lines: str) -> None:
    """Print the answer for a program, or the lines for a person."""
    from sage_seiberg.formats.nested import json_text

    print(json_text(answer) if as_json else "\n".join(lines))
