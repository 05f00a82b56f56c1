"""JSON with integers of any size, and the writers of our JSON, the pathfinder paper's, and Mathematica's."""

import json
import re
from collections.abc import Sequence
from typing import Any

from sage_seiberg.core.integers import from_text, to_text
from sage_seiberg.formats.numerals import Real
from sage_seiberg.formats.records import Entry, plain_label, to_fields, to_record

_STRING = r'"(?:[^"\\]|\\.)*"'
_TO_BRACES = {"[": "{", "]": "}", "{": "<|", "}": "|>", ":": " ->", "true": "True", "false": "False"}


class NotJson(ValueError):
    """Text that breaks JSON's syntax."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found = dict(pairs)
    if len(found) < len(pairs):
        keys = [key for key, _ in pairs]
        raise ValueError(f"the key {next(key for key in keys if keys.count(key) > 1)!r} is used twice")
    return found


def parse_json(text: str) -> Any:
    """Parse JSON with integers of any size. Decimals stay text, so none is rounded."""
    parse_int = from_text if re.search(r"(?<![0-9])[0-9]{600}", text) else int  # int has a limit on digits
    try:
        return json.loads(text, parse_int=parse_int, parse_float=Real, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise NotJson(f"syntax error at line {error.lineno}, column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise ValueError("the lists are nested too deeply") from None


def json_text(value: Any, indent: str = "") -> str:
    """Write JSON with integers of any size, and one row of a matrix to a line."""
    inner = indent + "  "
    if isinstance(value, dict):
        lines = [f"{inner}{json.dumps(key)}: {json_text(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list | tuple):
        if value and isinstance(value[0], list | dict):
            return "[\n" + ",\n".join(inner + json_text(item, inner) for item in value) + f"\n{indent}]"
        return "[" + ", ".join(json_text(item, inner) for item in value) + "]"
    if type(value) is int:
        return to_text(value)
    if value is None or isinstance(value, bool | float):
        return json.dumps(value)
    label = plain_label(value)
    return json.dumps(label, ensure_ascii=False)


def _one_or_list(items: list[Any]) -> str:
    return json_text(items[0] if len(items) == 1 else items) + "\n"


def _capitalized(entry: Entry) -> dict[str, Any]:
    return {key.capitalize(): value for key, value in to_fields(entry).items()}


def write_json(entries: Sequence[Entry]) -> str:
    """Write our records, which hold everything."""
    return _one_or_list([to_record(entry) for entry in entries])


def write_authors(entries: Sequence[Entry]) -> str:
    """Write the list of Name, Ranks and Adjacency that the pathfinder paper's code reads."""
    if any(entry.theory.frozen or entry.theory.valued for entry in entries):
        raise ValueError("the authors' format holds neither frozen nodes nor valued arrows; use json")
    if not all(entry.theory.ranked for entry in entries):
        raise ValueError(
            "the authors' format needs ranks, or their code cannot load it; give ranks, or use json"
        )
    names = [{"Name": f"quiver {number}"} for number in range(1, len(entries) + 1)]
    return json_text([a | _capitalized(b) for a, b in zip(names, entries, strict=True)]) + "\n"


def write_braces(entries: Sequence[Entry]) -> str:
    """Write a bare matrix where that says everything, and otherwise an association."""
    items: list[Any] = [_capitalized(entry) for entry in entries]
    if all(len(item) == 1 for item in items):
        items = [item.popitem()[1] for item in items]
    tokens = "|".join([_STRING, *map(re.escape, _TO_BRACES)])
    return re.sub(tokens, lambda match: _TO_BRACES.get(match[0], match[0]), _one_or_list(items))
