"""Compilation with numba, and the on-disk cache of compiled kernels."""

from __future__ import annotations

import hashlib
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from numba.core import event
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])
_PACKAGE = Path(__file__).parents[1]
_KERNEL_HOMES: dict[
    str, set[str]
] = {}  # each module with kernels, and the modules whose kernels it can reach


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


def compiled(function: F) -> F:
    """Compile ``function`` on its first call, and keep the result for later processes."""
    module = function.__module__
    if module not in _KERNEL_HOMES:
        _KERNEL_HOMES[module] = _kernel_modules(module)
    folder, previous = _cache_folder(module), numba.config.CACHE_DIR
    numba.config.CACHE_DIR = folder
    try:
        return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy")(function))
    finally:
        numba.config.CACHE_DIR = previous


def portable(function: F) -> F:
    """Let kernels call ``function``, and leave it plain Python for matrices of big integers."""
    return cast(F, register_jitable(error_model="numpy")(function))


def exact(function: F) -> F:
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
        if not self.said and started.data["dispatcher"].py_func.__module__ in _KERNEL_HOMES:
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
