"""Pickles that outlive a move of the code: a public name, a version and a record.

Every pickle names ``restore``, so this is the one function that may never move.
"""

from pkgutil import resolve_name
from typing import Any, ClassVar, Self


class Stored:
    """A class that pickles as its record. Raise ``_version`` when the record changes, and read the old ones."""

    __slots__ = ()
    _home: ClassVar[str] = "sage_seiberg"  # the public module that offers the class
    _version: ClassVar[int] = 1

    def _record(self) -> Any:
        """Return the contents, as plain data and public objects."""
        return dict(vars(self))

    @classmethod
    def _restored(cls, record: Any, version: int) -> Self:
        restored = object.__new__(cls)
        vars(restored).update(record)
        return restored

    def __reduce__(self) -> tuple[Any, ...]:
        kind = type(self)
        ours = kind.__module__.startswith("sage_seiberg.")
        return restore, (f"{self._home}:{kind.__name__}" if ours else kind, self._version, self._record())


def restore(name: str | type[Stored], version: int, record: Any) -> Any:
    """Return the object that was pickled. A user's subclass comes as itself, and not by name."""
    kind = resolve_name(name) if isinstance(name, str) else name
    if version > kind._version:
        raise ValueError(
            f"this {kind.__name__} has format version {version}; this release reads {kind._version}"
        )
    return kind._restored(record, version)
