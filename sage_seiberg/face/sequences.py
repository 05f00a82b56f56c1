r"""
Reddening sequences and mutation loops.

EXAMPLES::

    sage: from sage_seiberg import SeibergQuiver
    sage: sequence = SeibergQuiver(['A', 2]).maximal_green_sequence(); sequence
    Maximal green sequence of length 2: [1, 0]
    sage: sequence.c_vectors()
    [(0, 1), (1, 0)]
"""

from __future__ import annotations

import math
from collections.abc import Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from sage_seiberg.core.integers import brief
from sage_seiberg.core.stored import Stored
from sage_seiberg.face import sage_loader
from sage_seiberg.face.labels import listing
from sage_seiberg.face.paths import DualityPath
from sage_seiberg.face.pictures.table import Table
from sage_seiberg.methods.loops import Loop, check_seeded, loop_order
from sage_seiberg.methods.sequences import check_cluster_quiver
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget
from sage_seiberg.search.reddening import Reddening, c_vectors, checked, mutable_quiver

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver


def sage_order(order: float | None) -> Any:
    """Return an order as a Sage integer, ``Infinity`` or ``Unknown``."""
    sage = sage_loader.load()
    return sage.Unknown if order is None else sage.Infinity if order == math.inf else sage.ZZ(order)


class ReddeningSequence(tuple[Hashable, ...], Stored):
    r"""
    Mutations after which every node of the framed quiver is red.

    It is a tuple of labels, so Sage's ``ClusterSeed.mutate`` replays it. Only the arrows between gauge nodes count.

    INPUT:

    - ``source`` -- a quiver

    - ``word`` -- a sequence of its labels, which is checked

    EXAMPLES::

        sage: from sage_seiberg import ReddeningSequence
        sage: ReddeningSequence(['A', 2], [0, 1, 0])
        Maximal green sequence of length 3: [0, 1, 0]
        sage: ReddeningSequence(['A', 2], [0, 1])
        Traceback (most recent call last):
        ...
        ValueError: some node is still green at the end of this word
    """

    _source: SeibergQuiver
    _found: Reddening

    def __new__(cls, source: Any, word: Any) -> Self:
        from sage_seiberg.face.quiver import SeibergQuiver

        start = SeibergQuiver(source)
        check_cluster_quiver(start._model)
        theory, positions = start.theory, start._positions(list(word))
        for node in set(positions).intersection(theory.frozen):
            raise ValueError(f"node {start.labels[node]!r} is frozen")
        if not theory.has_gauge:
            return cls._unchecked(start, Reddening([], []))
        quiver, moves = mutable_quiver(theory), list(map(theory.gauge.index, positions))
        found = checked(quiver, moves, Budget(timeout=None))
        if found is None:
            quiver.dualize(moves)  # if the numbers explode, this says so
            raise ValueError("some node is still green at the end of this word")
        return cls._unchecked(start, found)

    @classmethod
    def _unchecked(cls, source: SeibergQuiver, found: Reddening) -> Self:
        free = source.free_vertices()
        sequence = super().__new__(cls, [free[node] for node in found.word])
        sequence._source, sequence._found = source, found
        return sequence

    @cached_property
    def _charges(self) -> list[list[int]]:
        return c_vectors(mutable_quiver(self._source.theory), self._found.word) if len(self) else []

    def source(self) -> SeibergQuiver:
        r"""
        Return the quiver where the sequence starts.

        EXAMPLES::

            sage: from sage_seiberg import ReddeningSequence
            sage: ReddeningSequence(['A', 2], [1, 0]).source()
            Seiberg quiver on 2 nodes with 1 arrow
        """
        return self._source

    def c_vectors(self) -> list[Any]:
        r"""
        Return the c-vector of each node as it is mutated, with an entry for each gauge node.

        For a maximal green sequence these are the charges of the BPS hypermultiplets, in the order of their phases.

        EXAMPLES::

            sage: from sage_seiberg import ReddeningSequence
            sage: ReddeningSequence(['A', 2], [0, 1, 0]).c_vectors()
            [(1, 0), (1, 1), (0, 1)]
        """
        from sage_seiberg.face.quiver.base import immutable_vector

        return list(map(immutable_vector, self._charges))

    def is_green(self) -> bool:
        r"""
        Return whether every mutation is at a green node, so that this is a maximal green sequence.

        EXAMPLES::

            sage: from sage_seiberg import ReddeningSequence
            sage: ReddeningSequence(['A', 2], [0, 0, 1, 0]).is_green()
            False
        """
        return all(min(charge) >= 0 for charge in self._charges)

    def permutation(self) -> dict[Hashable, Hashable]:
        r"""
        Return, for each gauge node `i`, the node that ends with the c-vector `-e_i`.

        It is an isomorphism from the quiver at the start to the one at the end.

        EXAMPLES::

            sage: from sage_seiberg import ReddeningSequence
            sage: ReddeningSequence(['A', 2], [0, 1, 0]).permutation()
            {0: 1, 1: 0}
        """
        free = self._source.free_vertices()
        return {label: free[node] for label, node in zip(free, self._found.permutation, strict=True)}

    def path(self) -> MutationLoop:
        r"""
        Return the Donaldson-Thomas transformation: this word as a loop of the bare quiver on the gauge nodes.

        EXAMPLES::

            sage: from sage_seiberg import ReddeningSequence
            sage: ReddeningSequence(['A', 2], [0, 1, 0]).path().order()
            5
        """
        source, (word, permutation) = self._source, self._found
        if not word:
            raise ValueError("this quiver has no gauge node")
        quiver = source.from_theory(mutable_quiver(source.theory), source.free_vertices())
        return MutationLoop._unchecked(
            quiver, word, quiver, sorted(range(len(permutation)), key=permutation.__getitem__)
        )

    def table(self) -> Table:
        r"""
        Return a table of the steps, each with its node, its colour and its c-vector.

        EXAMPLES::

            sage: from sage_seiberg import ReddeningSequence
            sage: ReddeningSequence(['A', 2], [0, 1, 0]).table()
            step  node  colour  c(0)  c(1)
            ----  ----  ------  ----  ----
               1     0   green     1     0
               2     1   green     1     1
               3     0   green     0     1
        """
        rows = [
            [str(step), str(node), "green" if min(charge) >= 0 else "red", *map(brief, charge)]
            for step, (node, charge) in enumerate(zip(self, self._charges, strict=True), 1)
        ]
        return Table(
            ["step", "node", "colour", *(f"c({label})" for label in self._source.free_vertices())], rows
        )

    def _record(self) -> dict[str, Any]:
        return {"source": self._source, "word": list(self)}

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> Self:
        return cls(record["source"], record["word"])

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        kind = "Maximal green" if self.is_green() else "Reddening"
        return f"{kind} sequence of length {len(self)}: [{listing(self)}]"


class MutationLoop(DualityPath):
    r"""
    A self-duality: a :class:`.DualityPath` from a quiver to itself.

    INPUT:

    - ``source`` -- a quiver without vector-like pairs

    - ``word`` -- a sequence of its labels that leads to a relabelling of it

    EXAMPLES::

        sage: from sage_seiberg import MutationLoop
        sage: MutationLoop(['A', 2], [0])
        Mutation loop of length 1: [0]
    """

    def __new__(cls, source: Any, word: Any) -> Self:
        loop = super().__new__(cls, source, word, source)
        check_seeded(loop._source.theory)
        return loop

    def order(self, timeout: float | None = DEFAULT_TIMEOUT) -> Any:
        r"""
        Return how many turns, each followed by :meth:`relabeling`, bring back the seed with its labels.

        INPUT:

        - ``timeout`` -- give up after this many seconds

        OUTPUT: an integer, ``Infinity`` where that is proved, or ``Unknown``

        EXAMPLES::

            sage: from sage_seiberg import MutationLoop
            sage: MutationLoop(['A', 2], [0]).order(), MutationLoop(['A', [1, 1], 1], [0]).order()
            (5, +Infinity)
        """
        loop = Loop(list(self._word), list(self._image))
        return sage_order(loop_order(self._source.theory, loop, Budget(timeout=timeout)))

    def __repr__(self) -> str:
        return f"Mutation loop of length {len(self)}: [{listing(self)}]"
