r"""
The theories that dualities reach from one.

EXAMPLES::

    sage: from sage_seiberg import SeibergQuiver, theories
    sage: SeibergQuiver(['E', 6]).mutation_class()
    Mutation class of 67 quivers up to isomorphism
    sage: theories.del_pezzo(0).mutation_class(depth=3, up_to_equivalence=False)
    Part of a mutation class: 22 labelled quivers within 3 moves
"""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from sage_seiberg.analysis import listings
from sage_seiberg.core.integers import limit
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Labelled
from sage_seiberg.face import sage_loader
from sage_seiberg.face.labels import counted, listing
from sage_seiberg.face.paths import DualityPath
from sage_seiberg.face.pictures.diagram import tex_number
from sage_seiberg.search.budget import MAX_BYTES, Budget

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver

_FIRST_LOOK = 2000  # quivers to list before asking whether the class is infinite
_READ_AHEAD = 20_000
_MOST_DRAWN = 3000


def _count(value: Any, what: str, least: int) -> int | None:
    """Return a bound as an ``int``, with ``None`` for no bound."""
    bound = limit(value, what)
    if bound is not None and bound < least:
        raise ValueError(f"{what} must be at least {least}, not {bound}")
    return bound


def _too_large(budget: Budget, found: int) -> RuntimeError:
    cause = f"memory limit of {MAX_BYTES >> 20} MiB" if budget.full else f"time limit of {budget.timeout:g} s"
    return RuntimeError(
        f"the {cause} ran out after {found} quivers, and the class may be infinite: "
        "ask for less with depth or max_states, or use mutation_class_iter"
    )


def iterate(quiver: SeibergQuiver, depth: Any, up_to_equivalence: bool | str) -> Iterator[SeibergQuiver]:
    """Return the class in order of distance, built a little ahead of the reader."""
    bound, labelled = _count(depth, "depth", 0), Labelled.of(up_to_equivalence)

    def members() -> Iterator[SeibergQuiver]:
        ball, done = listings.listing(quiver._model, labelled), 0
        while done < len(ball):
            for state in range(done, len(ball)):
                yield quiver._holding(ball.member(state), quiver.labels)
            done = len(ball)
            budget = Budget(min(done, _READ_AHEAD), None)
            ball.grow(bound, budget)
            if budget.full:
                raise _too_large(budget, done)

    return members()


class MutationClass(Sequence["SeibergQuiver"], Stored):
    r"""
    The sequence that :meth:`.SeibergQuiver.mutation_class` returns, in order of distance from the first.

    Members are stored packed and unpacked on access. ``in`` and :meth:`index` take constant time, and ignore
    labels if the class is up to isomorphism.

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: C = SeibergQuiver(['D', 4]).mutation_class()
        sage: len(C), C[0]
        (6, Seiberg quiver on 4 nodes with 3 arrows)
        sage: DiGraph([('a', 'b'), ('b', 'c'), ('c', 'd'), ('d', 'a')]) in C
        True
    """

    def __init__(
        self,
        quiver: SeibergQuiver,
        depth: int | None = None,
        up_to_equivalence: bool | str = True,
        max_states: int | None = None,
        timeout: float | None = 60.0,
    ) -> None:
        depth, max_states = _count(depth, "depth", 0), _count(max_states, "max_states", 1)
        self._root, self._labelled, self._timeout = quiver, Labelled.of(up_to_equivalence), timeout
        self._bounds = depth, up_to_equivalence, max_states
        ball, budget = listings.listing(quiver._model, self._labelled), Budget(max_states, timeout)
        if depth is None and max_states is None:
            ball.grow(None, budget.portion(_FIRST_LOOK))
            if not ball.complete:
                self._refuse_if_infinite()
        ball.grow(depth, budget)
        found = len(ball)
        self._size = found if max_states is None else min(found, max_states)
        self._at_depth = depth is not None and len(ball.layers) > depth
        if not (ball.complete or self._at_depth or self._size == max_states):
            raise _too_large(budget, found)
        self._complete = ball.complete and self._size == found
        self._at_depth &= self._size == found
        self._ball, self._layers = ball, [end for end in ball.layers if end < self._size]

    def _refuse_if_infinite(self) -> None:
        theory = self._root.theory
        # Positivity of ranks can leave a finite part of an infinite class.
        if (
            not (self._root._model.ranks or theory.paired)
            and self._root.is_mutation_finite(timeout=1) is False
        ):
            raise ValueError("this class is infinite: give a depth or max_states, or use mutation_class_iter")

    def is_complete(self) -> bool:
        r"""
        Return whether the enumeration came to its end, so that no duality leads out of this sequence.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: Q = SeibergQuiver(['A', 5])
            sage: Q.mutation_class().is_complete(), Q.mutation_class(depth=1).is_complete()
            (True, False)
        """
        return self._complete

    def layer_sizes(self) -> list[int]:
        r"""
        Return the number of members at distance 0, 1, ...

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).mutation_class(depth=4, up_to_equivalence=False).layer_sizes()
            [1, 3, 6, 12, 24]
        """
        return [end - start for start, end in pairwise([0, *self._layers, self._size])]

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        r"""
        Return the position of a quiver, or raise ``ValueError``.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(0)
            sage: Q.mutation_class(depth=3).index(Q.seiberg_dual(2))
            1
        """
        member = self._root._aligned(self._root._coerced(value), self._labelled)
        state = None if member is None else self._ball.find(member._model)
        if state is None or state not in range(self._size)[start:stop]:
            raise ValueError("this quiver is not among those listed")
        return state

    def count(self, value: Any) -> int:
        r"""
        Return 1 for a member, and otherwise 0.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver(['A', 4]).mutation_class().count(['D', 4])
            0
        """
        return int(value in self)

    def path_to(self, quiver: Any) -> DualityPath:
        r"""
        Return a shortest path from the first member to another.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: C = SeibergQuiver(['E', 6]).mutation_class()
            sage: len(C.path_to(C[-1])) == len(C.layer_sizes()) - 1
            True
        """
        state, root = self.index(quiver), self._root
        word = [root.labels[node] for node in self._ball.word(state)]
        if self._labelled != Labelled.FROZEN:
            return DualityPath(root, word, None if self._labelled else quiver)
        target = root._target(quiver, "mutable")
        image = self[state]._isomorphism(target, self._labelled)
        return DualityPath._unchecked(root, self._ball.word(state), target, image)

    def graph(self) -> Any:
        r"""
        Return the graph of dualities between different members; see :meth:`.SeibergQuiver.duality_graph`.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver(['A', 3]).mutation_class().graph()
            Graph on 4 vertices
        """
        sage, labels = sage_loader.load(), self._root.labels
        edges = [(one, other, labels[node]) for (one, other), node in self._edges().items()]
        make = sage.Graph if self._root._model.reversible else sage.DiGraph
        graph = make([range(self._size), edges], format="vertices_and_edges")
        graph.set_vertices(dict(enumerate(self)))
        return graph

    def plot(self, **options: Any) -> Any:
        r"""
        Return the duality tree, with the first member in the middle and isomorphic theories in one colour.

        Dualities that close a cycle are drawn faintly. The legend gives ranks, or numbers of arrows.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).mutation_class(depth=4, up_to_equivalence=False).plot()
            Graphics object consisting of ... graphics primitives
        """
        from sage_seiberg.face.pictures.charts import tree

        if self._size > _MOST_DRAWN:
            raise ValueError(f"a tree holds at most {_MOST_DRAWN} theories, and this class has {self._size}")
        numbers: dict[Any, int] = {}
        phases = [numbers.setdefault(quiver._model.key(), len(numbers)) for quiver in self]
        captions = []
        for phase in range(len(numbers)):
            quiver = self[phases.index(phase)]
            is_mirror = numbers.get(quiver._model.opposite().key(), phase) < phase
            captions.append(_caption(quiver) + ", opposite" * is_mirror)
        parents = self._ball.parents()[: self._size]
        shortcuts = [(one, other) for one, other in self._edges() if parents[other] != one]
        return tree(parents, shortcuts, phases, captions, options)

    def _edges(self) -> dict[tuple[int, int], int]:
        """Return a move for each pair of members that one joins; only upwards, if moves can be undone."""
        budget, both_ways = Budget(None, self._timeout), self._root._model.reversible
        edges: dict[tuple[int, int], int] = {}
        for state, node, child in self._ball.edges(self._size, budget):
            if child > state or (child < state and not both_ways):
                edges.setdefault((state, child), node)
        if budget.spent:
            raise _too_large(budget, self._size)
        return edges

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return [self[state] for state in range(self._size)[position]]
        state = operator.index(position)
        if not -self._size <= state < self._size:
            raise IndexError(f"there is no member {state}: the class lists {self._size}")
        return self._root._holding(self._ball.member(state % self._size), self._root.labels)

    def __iter__(self) -> Iterator[SeibergQuiver]:
        holding, labels = self._root._holding, self._root.labels
        return (holding(model, labels) for model in map(self._ball.member, range(self._size)))

    def __contains__(self, value: object) -> bool:
        try:
            self.index(value)
        except TypeError, ValueError:
            return False
        return True

    def _record(self) -> tuple[Any, ...]:
        return self._root, *self._bounds

    @classmethod
    def _restored(cls, record: Any, version: int) -> MutationClass:
        return cls(*record, timeout=None)  # type: ignore[misc]

    def __repr__(self) -> str:
        members = counted(self._size, "labelled quiver" if self._labelled == Labelled.ALL else "quiver")
        members += (" up to isomorphism", "", " up to isomorphism of the mutable nodes")[self._labelled]
        if self._complete:
            return f"Mutation class of {members}"
        if self._at_depth:
            return f"Part of a mutation class: {members} within {counted(len(self._layers), 'move')}"
        return f"Part of a mutation class: the nearest {members}"


def _caption(quiver: SeibergQuiver) -> str:
    arrows, ranks = quiver._arrow_count(), quiver.theory.ranks
    text = f"${tex_number(arrows)}$ arrow{'s' * (arrows != 1)}"
    return text if ranks is None else f"$({listing(sorted(ranks), tex_number, 8)})$, {text}"
