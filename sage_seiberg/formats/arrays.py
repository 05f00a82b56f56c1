"""The binary files of NumPy and MATLAB. Pickled objects in them are refused, since loading one runs code."""

import zipfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from sage_seiberg.formats.functions import Items
from sage_seiberg.formats.numerals import Real, check_width
from sage_seiberg.formats.records import Entry
from sage_seiberg.formats.statements import Statement, assemble, attribute_of


def _value(name: str | None, array: Any, style: str) -> Any:
    if array.dtype.kind not in "biufU":
        raise ValueError(f"{name or 'the array'} holds {array.dtype} values; save plain arrays of integers")
    if array.ndim > 1:
        check_width(array.shape[-1], array.shape[-2])
    array = array.toarray() if hasattr(array, "toarray") else np.asarray(array)
    if array.dtype.kind == "f":
        exact = (array == array.round()) & (abs(array) <= 2.0 ** (np.finfo(array.dtype).nmant + 1))
        if (array == array.round()).all() and not exact.all():
            raise ValueError(f"{name or 'the array'} has floats that may have been rounded; save integers")
        array = array.astype(np.int64) if exact.all() else np.frompyfunc(lambda x: Real(str(x)), 1, 1)(array)
    if attribute_of(name):
        return (
            array.item()
            if array.size == 1 and attribute_of(name) in ("name", "size", "note")
            else array.ravel().tolist()
        )
    if array.ndim == 3 and style == "rows":
        array = np.moveaxis(array, 2, 0)  # MATLAB stacks matrices along the last axis
    values = (array.astype(int) if array.dtype.kind == "b" else array).tolist()
    return Items(values, style) if array.ndim else values


def _arrays(path: Path, start: bytes) -> dict[Any, Any]:
    if start.startswith(b"MATLAB"):
        from scipy.io import loadmat

        return {name: array for name, array in loadmat(path).items() if not name.startswith("__")}
    if start.startswith(b"\x93"):
        return {None: np.load(path, mmap_mode="r")}
    with np.load(path) as archive:
        if not all(name.endswith(".npy") for name in archive.zip.namelist()):
            raise ValueError("this is a workbook or an archive; save the sheet as CSV")
        return dict(archive)


def read_arrays(path: Path, start: bytes) -> list[Entry]:
    """Read a matrix, a stack of them, or named arrays such as ``B`` and ``ranks``, from a file that begins so."""
    try:
        arrays = _arrays(path, start)
    except NotImplementedError:
        raise ValueError("this is a MATLAB 7.3 file; save it with the option -v7") from None
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise ValueError(f"the file is damaged ({error})") from None
    style = "rows" if start.startswith(b"MATLAB") else "matrix"
    statements = [Statement(0, name, _value(name, array, style)) for name, array in arrays.items()]
    try:
        return assemble(statements, [])
    except ValueError as error:
        raise ValueError(str(error).replace("line 0: ", "")) from None
