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

import numpy as np

from sage_seiberg.core.integers import integer
from sage_seiberg.core.store import PARENT
from sage_seiberg.core.stored import Stored
from sage_seiberg.face import sage_loader
from sage_seiberg.face.labels import counted, listing
from sage_seiberg.face.paths import DualityPath
from sage_seiberg.face.pictures.diagram import tex_number
from sage_seiberg.search.ball import Ball, chunk_size, expand
from sage_seiberg.search.budget import MAX_BYTES, Budget

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver

_FIRST_LOOK = 2000  # quivers to list before asking whether the class is infinite
_READ_AHEAD = 20_000
_MOST_DRAWN = 3000


def _count(value: Any, what: str, least: int) -> int | None:
    """Return a bound as an ``int``, with ``None`` for no bound."""
    if value is None or value == float("inf"):
        return None
    bound = integer(value, what)
    if bound < least:
        raise ValueError(f"{what} must be at least {least}, not {bound}")
    return bound


def _too_large(budget: Budget, found: int) -> RuntimeError:
    limit = f"memory limit of {MAX_BYTES >> 20} MiB" if budget.full else f"time limit of {budget.timeout:g} s"
    return RuntimeError(
        f"the {limit} ran out after {found} quivers, and the class may be infinite: "
        "ask for less with depth or max_states, or use mutation_class_iter"
    )


def iterate(quiver: SeibergQuiver, depth: Any, up_to_equivalence: bool) -> Iterator[SeibergQuiver]:
    """Return the class in order of distance, built a little ahead of the reader."""
    bound = _count(depth, "depth", 0)

    def members() -> Iterator[SeibergQuiver]:
        ball, done = Ball(quiver.theory, not up_to_equivalence), 0
        while done < len(ball.store):
            for state in range(done, len(ball.store)):
                yield quiver._with(ball.store.theory(state))
            done = len(ball.store)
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
        up_to_equivalence: bool = True,
        max_states: int | None = None,
        timeout: float | None = 60.0,
    ) -> None:
        depth, max_states = _count(depth, "depth", 0), _count(max_states, "max_states", 1)
        self._root, self._labelled, self._timeout = quiver, not up_to_equivalence, timeout
        self._bounds = depth, up_to_equivalence, max_states
        ball, budget = Ball(quiver.theory, self._labelled), Budget(max_states, timeout)
        if depth is None and max_states is None and not ball.grow(None, budget.portion(_FIRST_LOOK)).complete:
            self._refuse_if_infinite()
        ball.grow(depth, budget)
        found = len(ball.store)
        self._size = found if max_states is None else min(found, max_states)
        self._at_depth = depth is not None and len(ball.layers) > depth
        if not (ball.complete or self._at_depth or self._size == max_states):
            raise _too_large(budget, found)
        self._complete = ball.complete and self._size == found
        self._at_depth &= self._size == found
        self._store, self._layers = ball.store, [end for end in ball.layers if end < self._size]

    def _refuse_if_infinite(self) -> None:
        theory = self._root.theory
        # Positivity of ranks can leave a finite part of an infinite class.
        if not (theory.ranked or theory.paired) and self._root.is_mutation_finite(timeout=1) is False:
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
        quiver = self._root._coerced(value)
        member = self._root._aligned(quiver) if self._labelled else quiver
        state = None if member is None else self._store.find(member.theory)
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
        word = [root.labels[node] for node in self._store.word(state)]
        return DualityPath(root, word, None if self._labelled else quiver)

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
        make = sage.Graph if self._root.theory.reversible else sage.DiGraph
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
        phases = [numbers.setdefault(quiver.theory.key(), len(numbers)) for quiver in self]
        captions = []
        for phase in range(len(numbers)):
            quiver = self[phases.index(phase)]
            is_mirror = numbers.get(quiver.theory.opposite().key(), phase) < phase
            captions.append(_caption(quiver) + ", opposite" * is_mirror)
        parents = self._store.rows[: self._size, PARENT].tolist()
        shortcuts = [(one, other) for one, other in self._edges() if parents[other] != one]
        return tree(parents, shortcuts, phases, captions, options)

    def _edges(self) -> dict[tuple[int, int], int]:
        """Return a move for each pair of members that one joins; only upwards, if moves can be undone."""
        budget, done = Budget(None, self._timeout), 0
        edges: dict[tuple[int, int], int] = {}
        while done < self._size:
            if budget.spent:
                raise _too_large(budget, done)
            states = np.arange(done, min(done + chunk_size(self._store), self._size))
            children = expand(self._store, states, budget, False)
            wanted = (children >= 0) & (children < self._size) & (children != states[:, None])
            if self._root.theory.reversible:
                wanted &= children > states[:, None]
            for (row, node), child in zip(
                np.argwhere(wanted).tolist(), children[wanted].tolist(), strict=True
            ):
                edges.setdefault((done + row, child), node)
            done += len(states)
        return edges

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, position: Any) -> Any:
        if isinstance(position, slice):
            return [self[state] for state in range(self._size)[position]]
        state = operator.index(position)
        if not -self._size <= state < self._size:
            raise IndexError(f"there is no member {state}: the class lists {self._size}")
        return self._root._with(self._store.theory(state % self._size))

    def __iter__(self) -> Iterator[SeibergQuiver]:
        return map(self._root._with, map(self._store.theory, range(self._size)))

    def __contains__(self, value: object) -> bool:
        try:
            self.index(value)
        except (TypeError, ValueError):
            return False
        return True

    def _record(self) -> tuple[Any, ...]:
        return self._root, *self._bounds

    @classmethod
    def _restored(cls, record: Any, version: int) -> MutationClass:
        return cls(*record, timeout=None)  # type: ignore[misc]

    def __repr__(self) -> str:
        members = counted(self._size, "labelled quiver" if self._labelled else "quiver")
        members += "" if self._labelled else " up to isomorphism"
        if self._complete:
            return f"Mutation class of {members}"
        if self._at_depth:
            return f"Part of a mutation class: {members} within {counted(len(self._layers), 'move')}"
        return f"Part of a mutation class: the nearest {members}"


def _caption(quiver: SeibergQuiver) -> str:
    arrows, ranks = quiver._arrow_count(), quiver.theory.ranks
    text = f"${tex_number(arrows)}$ arrow{'s' * (arrows != 1)}"
    return text if ranks is None else f"$({listing(sorted(ranks), tex_number, 8)})$, {text}"
