"""Writes that never leave half a file."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def destination(path: str | os.PathLike[str]) -> Path:
    """Return where ``path`` leads, if a file can go there. Long jobs ask before they start."""
    final = Path(path).expanduser().resolve()
    if not final.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {final.parent}")
    if final.exists() and not final.is_file():
        raise OSError(f"cannot write {path}: it is not a regular file")
    return final


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path, which takes the place of ``path`` only if the block succeeds."""
    final = destination(path)
    scratch = final.with_name(f".{uuid.uuid4().hex}{final.suffix}")
    try:
        yield scratch
        if final.exists():
            scratch.chmod(final.stat().st_mode)
        scratch.replace(final)
    finally:
        scratch.unlink(missing_ok=True)
