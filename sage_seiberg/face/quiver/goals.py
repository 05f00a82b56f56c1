"""Searching the duality class for a property, and for self-dualities."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from sage_seiberg.core.integers import integer
from sage_seiberg.core.theory import Labelled, Theory
from sage_seiberg.face import sage_loader
from sage_seiberg.face.quiver.base import QuiverBase
from sage_seiberg.face.results import SearchResult
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget

if TYPE_CHECKING:
    from sage_seiberg.face.sequences import MutationLoop


class _Test:
    """A user's test of quivers, as a test of theories on the labels of ``quiver``."""

    def __init__(self, quiver: QuiverBase, test: Any) -> None:
        self.quiver, self.test = quiver, test

    def __call__(self, theory: Theory) -> object:
        return self.test(self.quiver.from_theory(theory, self.quiver.labels))


class Goals(QuiverBase):
    """The methods that search one class."""

    def find_dual(
        self: Any,
        goal: Any,
        shortest: bool = False,
        up_to_equivalence: bool | str = True,
        max_states: int | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        seed: int = 0,
    ) -> SearchResult:
        r"""
        Search for a dual that meets ``goal``, and return a :class:`.SearchResult`.

        INPUT:

        - ``goal`` -- ``'acyclic'`` or ``'multiple_arrow'``, which look at the gauge nodes; a quiver, to be found as
          a full subquiver; or a function of a :class:`.SeibergQuiver`

        - ``shortest`` -- whether the path must be proved to be a least one

        - ``up_to_equivalence`` -- whether one of several relabellings stands for all; say ``False`` if the function
          reads the labels

        - ``max_states``, ``timeout``, ``seed`` -- as for :meth:`find_dual_path`

        OUTPUT: the status is ``'dual'``, with a path to such a quiver; ``'not_dual'`` if it is proved that there is
        none; or ``'unknown'``

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver, theories
            sage: result = theories.named('Gr(3,7)').find_dual('acyclic')
            sage: result.path.target().digraph().is_directed_acyclic()
            True
            sage: SeibergQuiver(['E', 7]).find_dual(['D', 6]).status
            'dual'
            sage: theories.del_pezzo(0).find_dual(lambda Q: max(Q.ranks()) > 20, shortest=True).path.target()
            Seiberg quiver on 3 nodes with ranks (2, 5, 29)
            sage: SeibergQuiver(['A', 5]).find_dual(['D', 4])
            No such dual: the moves lead to 19 quivers up to relabelling, and none contains that subquiver
        """
        from sage_seiberg.methods.members import find_member

        self._check_rule()
        wish = goal if isinstance(goal, str) else self._wish(goal)
        budget = Budget(max_states, timeout, seed)
        outcome = find_member(self.theory, wish, budget, shortest, Labelled.of(up_to_equivalence))
        end = None if outcome.word is None else self.seiberg_dual([self.labels[k] for k in outcome.word])
        return SearchResult(self, end, outcome)

    def is_mutation_acyclic(
        self, timeout: float | None = DEFAULT_TIMEOUT, max_states: int | None = None, seed: int = 0
    ) -> Any:
        r"""
        Return whether mutations can rid the gauge nodes of oriented cycles: ``True``, ``False`` or ``Unknown``.

        Ranks and frozen nodes play no part. :meth:`find_dual` gives the path, or the proof.

        INPUT:

        - ``timeout``, ``max_states``, ``seed`` -- as for :meth:`find_dual_path`

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: [theories.named(name).is_mutation_acyclic() for name in ('Gr(3,8)', 'Gr(3,9)', 'F0')]
            [True, False, False]
        """
        from sage_seiberg.methods.members import find_member
        from sage_seiberg.methods.sequences import check_cluster_quiver
        from sage_seiberg.search.reddening import mutable_quiver

        check_cluster_quiver(self._model)
        budget = Budget(max_states, timeout, seed)
        if not self.theory.has_gauge:
            return True
        status = find_member(mutable_quiver(self.theory), "acyclic", budget).status
        return sage_loader.load().Unknown if status == "unknown" else status == "dual"

    def mutation_loops(
        self: Any,
        max_loops: int = 10,
        up_to_equivalence: bool | str = True,
        max_states: int | None = None,
        timeout: float | None = DEFAULT_TIMEOUT,
        seed: int = 0,
    ) -> list[MutationLoop]:
        r"""
        Return self-dualities that move the seed, shortest first, each as a :class:`.MutationLoop`.

        They lead to different seeds, and none is the inverse of another. They are those that a short search finds,
        with the Donaldson-Thomas transformation where that is one, and need not generate all.

        INPUT:

        - ``max_loops`` -- the most to return

        - ``up_to_equivalence``, ``max_states``, ``timeout``, ``seed`` -- as for :meth:`find_dual_path`

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver, theories
            sage: [loop.order() for loop in SeibergQuiver(['A', 2]).mutation_loops()]
            [5, 5]
            sage: loop = theories.del_pezzo(1).mutation_loops()[0]
            sage: len(loop), loop.order()
            (1, +Infinity)
        """
        from sage_seiberg.face.sequences import MutationLoop
        from sage_seiberg.methods.loops import find_loops

        self._check_rule()
        if (most := integer(max_loops, "max_loops")) < 0:
            raise ValueError(f"max_loops cannot be negative, but is {max_loops}")
        loops = find_loops(
            self.theory, Budget(max_states, timeout, seed), most, Labelled.of(up_to_equivalence)
        )
        return [MutationLoop._unchecked(self, loop.word, self, loop.image) for loop in loops]

    def _wish(self, goal: Any) -> Any:
        if callable(goal) and not hasattr(goal, "b_matrix") and not hasattr(goal, "nrows"):
            return _Test(self, goal)
        pattern = self._coerced(goal).theory
        if pattern.ranked and not self.theory.ranked:
            raise ValueError(
                "the subquiver has ranks and this quiver has none; drop them with without_ranks()"
            )
        return pattern

    def _check_rule(self: Any) -> None:
        if not self._model.exact or self._model.linear is not None:
            raise ValueError(
                "this search moves arrows and integer ranks by rule (2.3), which does not hold for this theory; "
                "use without_superpotential(), and integer ranks or none"
            )
