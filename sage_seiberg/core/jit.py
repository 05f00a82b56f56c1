"""Compilation with numba, and the on-disk cache of compiled kernels."""

import hashlib
import logging
import pickle
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, wraps
from pathlib import Path
from typing import Any, cast

import numba
import platformdirs
from numba.core import caching, event, serialize
from numba.extending import register_jitable

_PACKAGE = Path(__file__).parents[1]
# Each module with kernels, and the modules whose kernels it can reach.
_KERNEL_HOMES: dict[str, set[str]] = {}


@cache
def _cache_folder(module: str) -> str:
    """Return a folder named after the source of ``module`` and of all the kernels that it imports.

    numba checks only a kernel's own file, so it would go on using stale copies of the kernels that it calls.
    """
    digest = hashlib.sha256()
    for name in sorted(_kernel_modules(module)):
        digest.update(_source(name).encode())
    root = numba.config.CACHE_DIR or platformdirs.user_cache_dir("sage_seiberg")
    return str(Path(root, digest.hexdigest()[:16]))


@cache
def _source(module: str) -> str:
    path = _PACKAGE.joinpath(*module.split(".")[1:]).with_suffix(".py")
    return path.read_text(encoding="utf-8") if path.is_file() else ""


def _kernel_modules(module: str) -> set[str]:
    namespace = vars(__import__(module, fromlist=["_"]))
    homes = {getattr(value, "__module__", "") for value in list(namespace.values())} & _KERNEL_HOMES.keys()
    return {module}.union(*(_KERNEL_HOMES[home] for home in homes - {module}))


class _CheckedFiles(caching.IndexDataCacheFile):
    """The files of one kernel, with a checksum: damaged machine code would crash, or give a wrong answer."""

    def save(self, key: Any, data: Any) -> None:
        payload = serialize.dumps((key, data))
        super().save(key, (zlib.crc32(payload), payload))

    def load(self, key: Any) -> Any:
        with suppress(Exception):  # a damaged pickle can raise anything
            checksum, payload = super().load(key)
            if checksum == zlib.crc32(payload):
                saved_key, data = pickle.loads(payload)
                return data if saved_key == key else None
        return None

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):
            return dict(super()._load_index())
        return {}


class _Cache(caching.FunctionCache):
    """A cache whose failures cost only the time to compile again."""

    def __init__(self, function: Callable[..., Any], folder: str) -> None:
        previous, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            super().__init__(function)
        finally:
            numba.config.CACHE_DIR = previous
        # numba turns to other folders if ours cannot be written, so the files carry its name too.
        self._cache_file = _CheckedFiles(self.cache_path, self._impl.filename_base, Path(folder).name)

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, result)


def _kernel[F: Callable[..., Any]](function: F, nogil: bool, counted: bool = True) -> F:
    module = function.__module__
    if module not in _KERNEL_HOMES:
        _KERNEL_HOMES[module] = _kernel_modules(module)
    kernel = numba.njit(nogil=nogil, _nrt=counted, error_model="numpy")(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles for itself
        kernel._cache = _Cache(function, _cache_folder(module))
    return cast(F, kernel)


def compiled[F: Callable[..., Any]](function: F) -> F:
    """Compile ``function`` on its first call, and keep the result for later processes."""
    return _kernel(function, nogil=True)


def inner[F: Callable[..., Any]](function: F) -> F:
    """Like :func:`compiled`, for a kernel that makes no array and returns none.

    It counts no references to its arguments, which in a small quiver costs more than the work.
    """
    return _kernel(function, nogil=True, counted=False)


def calls_python[F: Callable[..., Any]](function: F) -> F:
    """Like :func:`compiled`, for a kernel with a ``numba.objmode`` block."""
    return _kernel(function, nogil=False)


def portable[F: Callable[..., Any]](function: F) -> F:
    """Let kernels call ``function``, and leave it plain Python for matrices of big integers."""
    return cast(F, register_jitable(error_model="numpy")(function))


def exact[F: Callable[..., Any]](function: F) -> F:
    """Run ``function`` compiled if its first argument is an int64 array, and interpreted otherwise."""
    fast = compiled(function)

    @wraps(function)
    def run(matrix: Any, *arguments: Any) -> Any:
        return (function if matrix.dtype.hasobject else fast)(matrix, *arguments)

    run.compiled = fast  # type: ignore[attr-defined]
    return cast(F, run)


class _Watcher(event.Listener):
    """Says once why the first call is slow, and keeps the time that compiling has taken."""

    said, depth, began, seconds = False, 0, 0.0, 0.0

    def on_start(self, started: Any) -> None:
        self.depth += 1
        if self.depth == 1:
            self.began = time.monotonic()
        dispatcher = started.data["dispatcher"]
        # An objmode block has no cache, and takes milliseconds.
        if not self.said and hasattr(dispatcher, "_cache") and dispatcher.py_func.__module__ in _KERNEL_HOMES:
            self.said = True
            logging.getLogger("sage_seiberg.compile").warning(
                "sage_seiberg: compiling the engine, once for this installation (up to 30 seconds)"
            )

    def on_end(self, ended: Any) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.seconds += time.monotonic() - self.began


_WATCHER = _Watcher()
event.register("numba:compile", _WATCHER)


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Stop :func:`clock` for other work that is done once for an installation, as compiling is."""
    began = clock()
    try:
        yield
    finally:
        _WATCHER.seconds += clock() - began


def clock() -> float:
    """Return seconds on a clock that stops while kernels compile, so that a first search gets its whole time."""
    return time.monotonic() - _WATCHER.seconds
