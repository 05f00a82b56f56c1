"""``cached_property`` as it is from Python 3.12 on. The lock that 3.11 takes would be a tenth of an easy search."""

import sys
from functools import cached_property
from typing import Any

__all__ = ["cached_property"]

if sys.version_info < (3, 12):

    class _Unlocked(cached_property):
        def __get__(self, instance: Any, owner: Any = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value

    cached_property = _Unlocked  # type: ignore[misc, assignment]
