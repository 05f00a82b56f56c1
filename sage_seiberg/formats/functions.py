"""The functions that people wrap around a matrix, and what each does to it."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from sage_seiberg.core.matrices import check_size

Options = dict[Any, Any]


class Items(list[Any]):
    """A list that remembers how it was written, since the languages read the same numbers differently.

    The styles are "python" (commas in square brackets), "tuple", "curly", "spaced", "lines" (rows that only
    line ends divide), "rows", "r" (made by R's ``c``) and "matrix" (made by Sage or NumPy).
    """

    def __init__(self, items: Iterable[Any], style: str) -> None:
        super().__init__(items)
        self.style = style


class Symbol(str):
    """A name that has no value, such as ``ZZ``."""


def style_of(value: Any) -> str | None:
    return getattr(value, "style", "python") if isinstance(value, list) else None


def depth(value: Any) -> int:
    """0 for a number, 1 for a vector, 2 for a matrix."""
    return 1 + depth(value[0]) if isinstance(value, list) and value else 0


def transposed(value: Any) -> Any:
    if depth(value) == 1:
        return value
    if depth(value) != 2 or any(depth(row) != 1 or len(row) != len(value[0]) for row in value):
        raise ValueError("only a matrix with rows of one length can be transposed")
    return Items(map(list, zip(*value, strict=True)), style_of(value) or "rows")


def _expect(holds: Any) -> None:
    if not holds:
        raise ValueError("its arguments are not understood; write the matrix out in rows")


def _shaped(entries: Any, sizes: list[Any], by_rows: bool, style: str, first: int = 0) -> Items:
    """A matrix from a flat list, or from a dictionary of entries whose indices start at ``first``."""
    _expect(0 < len(sizes) <= 2 and all(type(size) is int and size > 0 for size in sizes))
    if isinstance(entries, dict):
        height, width = sizes[0], sizes[-1]
        check_size(max(sizes))
        left = dict(entries)
        rows = [[left.pop((i + first, j + first), 0) for j in range(width)] for i in range(height)]
        _expect(not left)
        return Items(rows, style)
    _expect(depth(entries) == 1)
    height, width = sizes if len(sizes) == 2 else (sizes[0], len(entries) // sizes[0])
    if height * width != len(entries):
        raise ValueError(f"{len(entries)} entries do not fill {height} rows of {width}")
    return Items(
        (entries[i * width : (i + 1) * width] if by_rows else entries[i::height] for i in range(height)),
        style,
    )


def _named(rows: Any, names: Any) -> Any:
    """Apply R's ``dimnames``."""
    given = [each for each in names or () if each is not None]
    _expect(all(each == given[0][: len(each)] for each in given))
    return {"matrix": rows, "labels": given[0]} if given else rows


def _matrix(arguments: list[Any], options: Options) -> Any:
    if arguments and style_of(arguments[0]) == "r":  # R fills the columns first
        entries, *sizes = arguments
        sizes += [options.pop(key) for key in ("nrow", "ncol") if key in options and "nrow" in options]
        if "ncol" in options:
            width = options.pop("ncol")
            _expect(type(width) is int and width > 0)
            sizes = [*(sizes or [len(entries) // width]), width]
        by_rows = options.pop("byrow", False)
        _expect(isinstance(by_rows, bool) or by_rows in ("T", "F"))
        return _named(_shaped(entries, sizes, by_rows in (True, "T"), "rows"), options.pop("dimnames", None))
    for key in "sparse", "immutable", "dtype":
        options.pop(key, None)
    if arguments and isinstance(arguments[0], Symbol) and arguments[0] in ("ZZ", "QQ", "RR", "RDF", "SR"):
        arguments = arguments[1:]
    if len(arguments) > 1 and all(depth(row) == 1 for row in arguments):
        return Items(arguments, "rows")
    _expect(arguments)
    *sizes, entries = arguments
    if depth(entries) != 2:
        return _shaped(entries, sizes, True, "matrix")
    _expect(sizes == [len(entries), len(entries[0])][: len(sizes)])
    return Items(entries, "matrix" if style_of(entries) in ("python", "tuple", "matrix") else "rows")


def _structure(arguments: list[Any], options: Options) -> Any:
    """What R's ``dput`` writes."""
    sizes, names = (options.pop(key, options.pop(f".{key.title()}", None)) for key in ("dim", "dimnames"))
    _expect(len(arguments) == 1 and depth(sizes) == 1)
    return _named(_shaped(arguments[0], sizes, False, "rows"), names)


def _array(arguments: list[Any], options: Options) -> Any:
    options.pop("dtype", None)
    _expect(arguments and isinstance(arguments[0], list) and all(type(x) is Symbol for x in arguments[1:]))
    return Items(arguments[0], "matrix")


def _same(arguments: list[Any], options: Options) -> Any:
    _expect(len(arguments) == 1)
    return arguments[0]


def _list(arguments: list[Any], options: Options) -> Any:
    if options:
        return _dictionary(arguments, options)
    return arguments[0] if len(arguments) == 1 else Items(arguments, "curly")


def _dictionary(arguments: list[Any], options: Options) -> Any:
    if len(arguments) == 1 and isinstance(arguments[0], dict) and not options:
        return arguments[0]
    _expect(not arguments)
    return {key: options.pop(key) for key in list(options)}


def _sparse_array(arguments: list[Any], options: Options) -> Any:
    _expect(len(arguments) == 2 and isinstance(arguments[0], dict) and depth(arguments[1]) == 1)
    return _shaped(arguments[0], arguments[1], True, "curly", first=1)


def _graph(arguments: list[Any], options: Options) -> Any:
    for key in "multiedges", "loops", "weighted":
        options.pop(key, None)
    _expect(len(arguments) == 1)
    (data,) = arguments
    if style_of(data) == "matrix":
        return {"adjacency": data}
    if isinstance(data, dict) and "edges" not in data:
        _expect(all(isinstance(heads, list) for heads in data.values()))
        edges = [[tail, head] for tail, heads in data.items() for head in heads]
        return {"edges": edges, "labels": sorted({*data, *(head for _, head in edges)})}
    return data if isinstance(data, dict) else {"edges": data}


def _rules_graph(arguments: list[Any], options: Options) -> Any:
    """Mathematica's ``Graph``, with or without its list of vertices."""
    _expect(0 < len(arguments) <= 2 and isinstance(arguments[-1], dict) and "edges" in arguments[-1])
    return arguments[-1] | ({"labels": arguments[0]} if len(arguments) == 2 else {})


def _quiver(arguments: list[Any], options: Options, sages: bool) -> Any:
    _expect(arguments and len(arguments) <= (1 if sages else 3))
    data = arguments[0]
    _expect(isinstance(data, dict) or style_of(data) == "matrix" or not sages)  # to Sage, a list is of arrows
    fields = data if isinstance(data, dict) else {"exchange" if sages else "matrix": data}
    given = dict(zip(("ranks", "frozen"), arguments[1:], strict=False))
    return fields | given | {key: options.pop(key) for key in ("ranks", "frozen") if key in options}


def _reshaped(arguments: list[Any], options: Options) -> Any:
    _expect(len(arguments) > 1)
    entries, *sizes = arguments
    return _shaped(entries, sizes[0] if depth(sizes) == 2 else sizes, True, "matrix")


def _by_columns(arguments: list[Any], options: Options) -> Any:
    """The ``reshape`` of MATLAB and Julia. NumPy's takes its sizes as one tuple."""
    _expect(len(arguments) == 3)
    return _shaped(arguments[0], arguments[1:], False, "rows")


def _by_names(names: str, function: Callable[[list[Any], Options], Any]) -> dict[str, Any]:
    return dict.fromkeys(names.split(), function)


TRANSPOSES = {"Transpose", "transpose", "t", "permutedims", ".T", ".transpose"}
_FUNCTIONS = {
    **_by_names("matrix Matrix ImmutableMatrix", _matrix),
    **_by_names("array asarray tensor vector Vector", _array),
    **_by_names(
        "MatrixForm TableForm Grid InputForm Normal print show disp display .tolist .copy .rows", _same
    ),
    **_by_names("int Integer int32 int64 float64 double full sparse tuple", _same),
    **_by_names("list", _list),
    **_by_names("dict Dict Association", _dictionary),
    **_by_names("DiGraph MultiDiGraph", _graph),
    **_by_names("ClusterQuiver ClusterSeed", partial(_quiver, sages=True)),
    **_by_names(" ".join(TRANSPOSES), lambda *given: transposed(_same(*given))),
    **_by_names(".reshape ArrayReshape", _reshaped),
    "SeibergQuiver": partial(_quiver, sages=False),
    "Graph": _rules_graph,
    "SparseArray": _sparse_array,
    "reshape": _by_columns,
    "structure": _structure,
    "List": lambda arguments, options: Items(arguments, "curly"),
    "c": lambda arguments, options: Items(arguments, "r"),
    "rbind": lambda arguments, options: Items(arguments, "rows"),
    "cbind": lambda arguments, options: transposed(Items(arguments, "rows")),
}


def function(name: str) -> Callable[[list[Any], Options], Any]:
    """Return a function of positional and named arguments. A method's name starts with a dot."""
    known = _FUNCTIONS.get(name if name.startswith(".") else name.rpartition(".")[2])
    if known is None:
        raise ValueError(f"the function {name.lstrip('.')} is not known here; save its result instead")

    def call(arguments: list[Any], options: Options) -> Any:
        try:
            value = known(arguments, options)
        except (ValueError, TypeError) as error:
            raise ValueError(f"{name.lstrip('.')}: {error}") from None
        for key in options:
            raise ValueError(f"{name.lstrip('.')}: the argument {key} is not understood")
        return value

    return call
