"""Asking whether two quivers are dual."""

from typing import Any, Self

from sage_seiberg.core.integers import limit
from sage_seiberg.core.theory import Labelled
from sage_seiberg.face import sage_loader
from sage_seiberg.face.paths import DualityPath
from sage_seiberg.face.quiver.base import QuiverBase
from sage_seiberg.face.results import NotDualError, SearchResult, UndecidedError
from sage_seiberg.potentials.decide import decide
from sage_seiberg.search.budget import DEFAULT_TIMEOUT


class Searches(QuiverBase):
    """The methods that search for a chain of dualities."""

    def find_dual_path(
        self: Any,
        other: Any,
        method: Any = "auto",
        shortest: bool = False,
        up_to_equivalence: bool | str = True,
        max_states: int | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        seed: int = 0,
        n_jobs: int = 1,
        progress: bool | None = None,
    ) -> SearchResult:
        r"""
        Search for dualities that turn this quiver into ``other``, and return a :class:`.SearchResult`.

        INPUT:

        - ``other`` -- a :class:`.SeibergQuiver`, or anything that makes one

        - ``method`` -- ``'auto'``; one of the paper's ``'bfs'``, ``'lca'``, ``'dgnn'``, ``'agnn'``,
          ``'hybrid'`` and ``'hybrid_lca'``; ``'descent'`` (the best search with no network) or ``'guided'``
          (the best with one); or a pathfinder object

        - ``shortest`` -- whether the path must be proved to be a least one

        - ``up_to_equivalence`` -- whether the path may end at a relabelling of ``other``; if not, nodes are
          matched by their labels. With ``'mutable'``, only the frozen nodes are.

        - ``max_states``, ``timeout`` -- give up after this many quivers, or seconds

        - ``seed`` -- fixes the random choices

        - ``n_jobs`` -- the number of cores for a hard search, or -1 for all

        - ``progress`` -- whether a long search shows a bar; by default, on a terminal or in a notebook

        OUTPUT: a :class:`.SearchResult`, whose ``status`` is ``'dual'``, ``'not_dual'`` or ``'unknown'``

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(0)
            sage: result = Q.find_dual_path(Q.seiberg_dual([0, 1, 2]), method='lca')
            sage: result.status, len(result.path)
            ('dual', 3)
            sage: Q.find_dual_path(Q.with_ranks([2, 2, 2])).status
            'not_dual'
            sage: Q.find_dual_path(Q.seiberg_dual([0, 1, 2] * 4), method='bfs', max_states=5).status
            'unknown'
        """
        target = self._target(other, up_to_equivalence)
        outcome, source, _ = decide(
            self._model,
            target._model,
            method=method,
            shortest=shortest,
            up_to_equivalence=up_to_equivalence,
            max_states=None if max_states is None else limit(max_states, "max_states"),
            timeout=timeout,
            seed=seed,
            n_jobs=n_jobs,
            progress=progress,
        )
        return SearchResult(
            self if source is self._model else self._holding(source, self.labels), target, outcome
        )

    def seiberg_path_to(self, other: Any, *args: Any, **options: Any) -> DualityPath:
        r"""
        Return a checked :class:`.DualityPath` from this quiver to ``other``.

        The arguments are those of :meth:`find_dual_path`. Where a theorem rules a path out this raises
        :class:`.NotDualError`, and where the search gave up, :class:`.UndecidedError`.

        OUTPUT: a :class:`.DualityPath`, which is a tuple of this quiver's labels

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(3)
            sage: other = Q.seiberg_dual([0, 2, 1, 4]).relabel('uvwxyz')
            sage: path = Q.seiberg_path_to(other)
            sage: Q.seiberg_dual(path).is_isomorphic(other)
            True
        """
        result = self.find_dual_path(other, *args, **options)
        if result.path is None:
            raise (NotDualError if result.status == "not_dual" else UndecidedError)(result)
        return result.path

    def is_dual_to(self, other: Any, method: Any = "auto", **options: Any) -> Any:
        r"""
        Return ``True``, ``False``, or Sage's ``Unknown`` if the search gave up.

        Anomalous ranks and vector-like pairs make dualities one-way. This accepts a path in either direction,
        or a common dual. The options are those of :meth:`find_dual_path`.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: A = SeibergQuiver(['A', 6])
            sage: B = A.seiberg_dual([0, 1, 2, 3, 4, 2])
            sage: A.is_dual_to(B), A.is_dual_to(['D', 6]), A.is_dual_to(B, 'bfs', max_states=3)
            (True, False, Unknown)
        """
        target = self._target(other, options.get("up_to_equivalence", True))
        if "max_states" in options:
            options["max_states"] = limit(options["max_states"], "max_states")
        status = decide(self._model, target._model, True, method=method, **options).outcome.status
        return sage_loader.load().Unknown if status == "unknown" else status == "dual"

    def _target(self, other: Any, up_to_equivalence: bool | str) -> Self:
        target = self._coerced(other)
        if up_to_equivalence is True or target.theory.size != self.theory.size:
            return target
        labelled = Labelled.of(up_to_equivalence)
        if (aligned := self._aligned(target, labelled)) is not None:
            return aligned
        if labelled == Labelled.ALL:
            raise ValueError(
                "up_to_equivalence=False matches nodes by label, and these quivers have different labels: "
                "rename them with other.relabel(Q.vertices())"
            )
        if len(target.theory.frozen) == len(self.theory.frozen):
            raise ValueError(
                'up_to_equivalence="mutable" matches frozen nodes by label, and these quivers have different ones: '
                "rename them with other.relabel"
            )
        return target
