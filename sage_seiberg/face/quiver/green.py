"""Reddening sequences, maximal green sequences, and the Donaldson-Thomas transformation."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sage_seiberg.face import sage_loader
from sage_seiberg.face.quiver.base import QuiverBase
from sage_seiberg.face.results import NoSequenceError, SearchResult, UndecidedError
from sage_seiberg.methods.answers import Outcome, unknown
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget

if TYPE_CHECKING:
    from sage_seiberg.face.sequences import ReddeningSequence


class Green(QuiverBase):
    """The methods that turn the framed quiver red. They read only the arrows between gauge nodes."""

    def reddening_sequence(
        self, timeout: float | None = DEFAULT_TIMEOUT, max_states: int | None = None, seed: int = 0
    ) -> ReddeningSequence:
        r"""
        Return a checked :class:`.ReddeningSequence`: mutations after which every c-vector is negative.

        Ranks and frozen nodes play no part; vector-like pairs are refused. Where a theorem rules a sequence out
        this raises :class:`.NoSequenceError`, and where the search gave up, :class:`.UndecidedError`.

        INPUT:

        - ``timeout``, ``max_states`` -- give up after this many seconds, or quivers

        - ``seed`` -- fixes the random choices

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.named('Gr(4,9)')
            sage: sequence = Q.reddening_sequence()
            sage: Q.seiberg_dual(sequence).is_isomorphic(Q)
            True
            sage: theories.named('Markov').reddening_sequence()
            Traceback (most recent call last):
            ...
            NoSequenceError: there is no reddening sequence: the quiver contains an oriented triangle ...
        """
        return self._sequence(Budget(max_states, timeout, seed), green=False)

    def maximal_green_sequence(
        self, timeout: float | None = DEFAULT_TIMEOUT, max_states: int | None = None, seed: int = 0
    ) -> ReddeningSequence:
        r"""
        Return a checked :class:`.ReddeningSequence` that mutates only at green nodes.

        Its c-vectors are the BPS spectrum of a finite chamber. It is short, but need not be a shortest.
        The errors are those of :meth:`reddening_sequence`.

        INPUT:

        - ``timeout``, ``max_states``, ``seed`` -- as for :meth:`reddening_sequence`

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: Q = SeibergQuiver(DiGraph([(0, 1), (1, 2), (2, 0)]))
            sage: sequence = Q.maximal_green_sequence(); len(sequence)
            4
            sage: seed = ClusterSeed(Q.b_matrix())
            sage: seed.use_fpolys(False)
            sage: for node in sequence:
            ....:     assert node in seed.green_vertices()
            ....:     seed.mutate(node)
            sage: seed.green_vertices()
            []
        """
        return self._sequence(Budget(max_states, timeout, seed), green=True)

    def has_reddening_sequence(
        self, timeout: float | None = DEFAULT_TIMEOUT, max_states: int | None = None, seed: int = 0
    ) -> Any:
        r"""
        Return ``True``, ``False``, or Sage's ``Unknown`` if the search gave up.

        INPUT:

        - ``timeout``, ``max_states``, ``seed`` -- as for :meth:`reddening_sequence`

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: [theories.named(name).has_reddening_sequence() for name in ('X6', 'X7', 'dP1')]
            [True, False, False]
        """
        try:
            return bool(self.reddening_sequence(timeout, max_states, seed))
        except NoSequenceError:
            return False
        except UndecidedError:
            return sage_loader.load().Unknown

    def dt_order(self, timeout: float | None = DEFAULT_TIMEOUT, seed: int = 0) -> Any:
        r"""
        Return the order of the Donaldson-Thomas transformation, which all duals share.

        The transformation is a reddening sequence followed by its permutation.

        INPUT:

        - ``timeout``, ``seed`` -- as for :meth:`reddening_sequence`

        OUTPUT: an integer, ``Infinity`` where that is proved, or ``Unknown``, as when there is no reddening sequence

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: [SeibergQuiver(kind).dt_order() for kind in (['A', 2], ['E', 8], ['GR', [4, 9]], ['E', 6, 1])]
            [5, 16, 18, +Infinity]
        """
        from sage_seiberg.face.sequences import sage_order
        from sage_seiberg.methods.sequences import check_cluster_quiver, dt_order

        check_cluster_quiver(self._model)
        return sage_order(dt_order(self.theory, Budget(None, timeout, seed)))

    def _sequence(self: Any, budget: Budget, green: bool) -> ReddeningSequence:
        from sage_seiberg.face.sequences import ReddeningSequence
        from sage_seiberg.methods.sequences import check_cluster_quiver, find_sequence
        from sage_seiberg.search.reddening import Reddening

        check_cluster_quiver(self._model)
        found: Any = find_sequence(self.theory, budget, green)
        if isinstance(found, Reddening):
            return ReddeningSequence._unchecked(self, found)
        if found is None:
            raise UndecidedError(SearchResult(self, None, unknown(budget.shortfall(), budget)))
        outcome = Outcome("not_dual", None, None, found.reason, budget.explored, budget.expanded, proof=found)
        raise NoSequenceError(SearchResult(self, None, outcome))
