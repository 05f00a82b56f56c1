"""What a search may spend, and what it has spent."""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sage_seiberg.core.integers import integer, limit
from sage_seiberg.core.jit import clock

DEFAULT_TIMEOUT = 20.0
MAX_BYTES = 1 << 30  # for the states of one search
_UNLIMITED = 1 << 62


@dataclass(slots=True)
class _Tally:
    explored: int = 0
    expanded: int = 0
    on_change: Callable[[], object] | None = None


class Budget:
    """Limits on states, time and memory, with the counts so far."""

    __slots__ = ("_cap", "_tally", "deadline", "full", "max_states", "n_jobs", "progress", "seed", "timeout")

    def __init__(
        self,
        max_states: int | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        seed: int = 0,
        n_jobs: int | None = 1,
        progress: bool | None = False,
    ) -> None:
        self.n_jobs, self.progress = 1 if n_jobs is None else integer(n_jobs, "n_jobs"), progress
        if not self.n_jobs:
            raise ValueError("n_jobs cannot be 0; give a number of cores, or -1 for all")
        self.max_states = limit(max_states, "max_states")
        self.timeout = math.inf if timeout is None else float(timeout)
        self.seed = 0 if seed is None else integer(seed, "seed")
        if self.max_states is not None and self.max_states < 0:
            raise ValueError(f"max_states cannot be negative, but is {max_states}")
        if not self.timeout >= 0:
            raise ValueError(f"timeout must be a number of seconds, or None, not {timeout}")
        if self.seed < 0:
            raise ValueError(f"seed cannot be negative, but is {seed}")
        self.deadline = clock() + self.timeout
        self.full = False
        self._cap = _UNLIMITED if self.max_states is None else min(self.max_states, _UNLIMITED)
        self._tally = _Tally()

    @property
    def explored(self) -> int:
        """The number of quivers built."""
        return self._tally.explored

    @property
    def expanded(self) -> int:
        """The number of quivers whose moves were scored."""
        return self._tally.expanded

    @property
    def left(self) -> int:
        return self._cap - self._tally.explored

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - clock())

    @property
    def late(self) -> bool:
        return clock() >= self.deadline

    @property
    def spent(self) -> bool:
        return self.full or self._tally.explored >= self._cap or clock() >= self.deadline

    def charge(self, explored: int = 0, expanded: int = 0, nbytes: int = 0) -> None:
        """Add to the counts. ``nbytes`` is the memory that the search holds now."""
        tally = self._tally
        tally.explored += explored
        tally.expanded += expanded
        if nbytes > MAX_BYTES:
            self.full = True
        if tally.on_change:
            tally.on_change()

    @property
    def cores(self) -> int:
        """The number of threads. A limit on states keeps to one, so that the answer does not depend on a race."""
        if self.n_jobs == 1 or self._cap < _UNLIMITED:
            return 1
        from joblib import cpu_count

        return max(1, self.n_jobs if self.n_jobs > 0 else cpu_count() + 1 + self.n_jobs)

    @contextmanager
    def progress_bar(self) -> Iterator[None]:
        """Show the count of quivers once two seconds have passed; by default, only to a person."""
        watched = sys.stderr.isatty() or "ipykernel" in sys.modules
        if not (watched if self.progress is None else self.progress):
            yield
            return
        from tqdm import tqdm

        with tqdm(desc="searching", total=self.max_states, unit=" quivers", delay=2, leave=False) as bar:
            self._tally.on_change = lambda: bar.update(self.explored - bar.n)
            try:
                yield
            finally:
                self._tally.on_change = None

    def portion(self, max_states: int | None = None) -> Budget:
        """Return a budget for one stage. It shares our counts and deadline, and ends after ``max_states`` more."""
        part = object.__new__(Budget)
        part.max_states, part.timeout, part.seed = self.max_states, self.timeout, self.seed
        part.n_jobs, part.progress = self.n_jobs, self.progress
        part.deadline, part.full, part._tally = self.deadline, False, self._tally
        part._cap = self._cap if max_states is None else min(self._cap, self._tally.explored + max_states)
        return part

    def shortfall(self) -> str:
        """Say what ran out, and what to try."""
        if self.left <= 0:
            return f"the budget of {self.max_states} quivers ran out; raise max_states"
        if self.late:
            return f"the time limit of {self.timeout:g} s ran out; raise timeout"
        if self.full:
            return f"the search reached its memory limit of {MAX_BYTES >> 20} MiB; try another method or seed"
        return 'the search came to its end without a path; try method="auto"'
