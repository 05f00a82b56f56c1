"""A look at the clock from inside a kernel."""

from collections.abc import Callable

from numba.extending import overload

from sage_seiberg.core.jit import clock


def overdue(deadline: float) -> bool:
    """Whether the deadline has passed. Only an interpreted kernel asks: a compiled one returns soon anyway."""
    return clock() >= deadline


@overload(overdue)
def _never(deadline: float) -> Callable[[float], bool]:
    def answer(deadline: float) -> bool:
        return False

    return answer
