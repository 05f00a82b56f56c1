"""Making a quiver, and reading off its parts."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np

from sage_seiberg import formats
from sage_seiberg.core.integers import brief
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Theory
from sage_seiberg.face import sage_loader
from sage_seiberg.face.labels import Labels, checked_labels, counted, listing, positions
from sage_seiberg.face.quiver import converters
from sage_seiberg.formats.files import PathLike


def immutable_vector(entries: Iterable[int]) -> Any:
    """Return the entries as an immutable vector over ``ZZ``."""
    sage = sage_loader.load()
    values = list(entries)
    vector = sage.FreeModule(sage.ZZ, len(values))(values)
    vector.set_immutable()
    return vector


def _nonzero(array: np.ndarray) -> tuple[list[int], list[int], list[int]]:
    """Return the rows, columns and values of the entries that are not zero."""
    places = np.flatnonzero(array != 0)
    rows, columns = np.divmod(places, max(array.shape[1], 1))
    return rows.tolist(), columns.tolist(), array.take(places).tolist()


class QuiverBase(Stored):
    """A theory with a label for each node."""

    theory: Theory
    """The arrows and ranks as the engine holds them, with nodes 0, 1, ..."""
    labels: Labels
    """The label of each node of :attr:`theory`."""

    def __new__(cls, data: Any, ranks: Any = None, frozen: Any = None) -> Self:
        if isinstance(data, cls):
            if ranks is None and frozen is None:
                return data
            theory, labels = data.theory, data.labels
            ranks = theory.ranks if ranks is None else ranks
            still = data.frozen_vertices() + [
                labels[i] for i in data._positions([] if frozen is None else frozen)
            ]
            rows = data._signed() if theory.valued else theory.arrows
            return cls._of(*converters.build(rows, theory.valued, ranks, list(set(still)), labels))
        return cls._of(*converters.convert(data, ranks, frozen))

    @classmethod
    def _of(cls, theory: Theory, labels: Labels) -> Self:
        quiver = object.__new__(cls)
        quiver.__dict__.update(theory=theory, labels=labels)
        return quiver

    @classmethod
    def from_adjacency(cls, rows: Any, ranks: Any = None, frozen: Any = None, labels: Any = None) -> Self:
        r"""
        Return the quiver with ``rows[i][j]`` arrows from node ``i`` to node ``j``.

        The nodes are 0, 1, ... unless ``labels`` names them.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver.from_adjacency([[0, 2], [2, 0]], ranks=[7, 10], labels=['L', 'R'])
            Seiberg quiver on 2 nodes with ranks (7, 10)
        """
        return cls._of(*converters.build(converters.as_array(rows), False, ranks, frozen, labels))

    @classmethod
    def from_exchange(cls, rows: Any, ranks: Any = None, frozen: Any = None, labels: Any = None) -> Self:
        r"""
        Return the quiver of a skew-symmetrizable matrix. Rows past its square part are frozen nodes.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver.from_exchange([[0, 2], [-2, 0], [1, 0]])
            Seiberg quiver on 3 nodes (1 frozen) with 3 arrows
        """
        return cls._of(*converters.build(converters.as_array(rows), True, ranks, frozen, labels))

    @classmethod
    def from_theory(cls, theory: Theory, labels: Iterable[Hashable] | None = None) -> Self:
        r"""
        Return the quiver that wraps one of the engine's theories.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver, theories
            sage: SeibergQuiver.from_theory(theories.del_pezzo(0).theory, 'abc').vertices()
            ['a', 'b', 'c']
        """
        if not isinstance(theory, Theory):
            raise TypeError(f"expected a Theory, not a {type(theory).__name__}")
        return cls._of(theory, checked_labels(labels, theory.size))

    @classmethod
    def read(cls, file: PathLike, name: str | None = None, format: str | None = None) -> Self:
        r"""
        Return the quiver in a JSON, CSV, text, Mathematica or ``.qmu`` file.

        ``name`` picks one from a file that holds several.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: file = tmp_filename(ext='.qmu')
            sage: ClusterQuiver(['A', 3]).qmu_save(file)
            sage: SeibergQuiver.read(file)
            Seiberg quiver on 3 nodes with 2 arrows
        """
        entry = formats.read_one(file, name, format)
        return cls.from_theory(entry.theory, entry.labels)

    def write(self, file: PathLike, format: str | None = None) -> None:
        r"""
        Write this quiver to a file, in the format that its suffix names.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver, theories
            sage: Q, file = theories.del_pezzo(1), tmp_filename(ext='.json')
            sage: Q.write(file)
            sage: SeibergQuiver.read(file) == Q
            True

        Sage's own ``save`` and ``load`` work too::

            sage: loads(dumps(Q)) == Q
            True
        """
        formats.write(file, [self._entry()], format)

    def vertices(self) -> list[Hashable]:
        r"""
        Return the labels of the nodes, in the order of the ranks and of the adjacency matrix.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver(DiGraph([('a', 'b'), ('b', 'c')]), frozen=['a']).vertices()
            ['a', 'b', 'c']
        """
        return list(self.labels)

    def free_vertices(self) -> list[Hashable]:
        r"""
        Return the gauge nodes: those that can be dualized.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver(DiGraph([('a', 'b'), ('b', 'c')]), frozen=['a']).free_vertices()
            ['b', 'c']
        """
        return [self.labels[i] for i in self.theory.gauge]

    def frozen_vertices(self) -> list[Hashable]:
        r"""
        Return the flavour nodes.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver(DiGraph([('a', 'b'), ('b', 'c')]), frozen=['a']).frozen_vertices()
            ['a']
        """
        return [self.labels[i] for i in self.theory.frozen]

    def ranks(self) -> Any:
        r"""
        Return the ranks as an immutable vector, or ``None`` if there are none.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).seiberg_dual([0, 1]).ranks()
            (2, 5, 1)
        """
        ranks = self.theory.ranks
        return None if ranks is None else immutable_vector(ranks)

    def adjacency_matrix(self) -> Any:
        r"""
        Return the matrix whose entry `(i, j)` counts the arrows from node `i` to node `j`.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver([[0, 2], [-2, 0]]).adjacency_matrix()
            [0 2]
            [0 0]
        """
        sage = sage_loader.load()
        size, (rows, columns, values) = self.theory.size, _nonzero(self._counts())
        entries = dict(zip(zip(rows, columns, strict=True), values, strict=True))
        return sage.matrix(sage.ZZ, size, size, entries, sparse=False)

    def b_matrix(self) -> Any:
        r"""
        Return the exchange matrix as ``ClusterQuiver`` has it.

        It has a column for each free vertex, and rows for the free and then the frozen vertices.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver(DiGraph([(0, 1, 1), (1, 2, 2)]), frozen=[0]).b_matrix()
            [ 0  2]
            [-2  0]
            [ 1  0]
        """
        return self._b_matrix.__copy__()

    def digraph(self) -> Any:
        r"""
        Return the arrows as a ``DiGraph``, labelled by multiplicity, or by `(a, -b)` if valued.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).digraph().edges(sort=True)
            [(0, 1, 3), (1, 2, 3), (2, 0, 3)]
        """
        return self._digraph.copy()

    def cluster_quiver(self) -> Any:
        r"""
        Return this quiver as Sage's ``ClusterQuiver``, with its labels.

        That class has no place for ranks or for arrows between frozen nodes.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).relabel('xyz').cluster_quiver().free_vertices()
            ['x', 'y', 'z']
            sage: theories.conifold().cluster_quiver()
            Traceback (most recent call last):
            ...
            ValueError: a ClusterQuiver cannot hold vector-like pairs: call delete_vector_like_pairs() first
        """
        if self.theory.paired:
            raise ValueError(
                "a ClusterQuiver cannot hold vector-like pairs: call delete_vector_like_pairs() first"
            )
        labels = self.free_vertices() + self.frozen_vertices()
        named = labels != list(range(len(labels)))
        return sage_loader.load().ClusterQuiver(self._b_matrix, user_labels=labels if named else None)

    @cached_property
    def _b_matrix(self) -> Any:
        sage, block, frozen = sage_loader.load(), self._signed(), self.theory.frozen
        if frozen:
            block = block[np.ix_(self.theory.gauge + frozen, self.theory.gauge)]
        rows, columns, values = _nonzero(block)
        entries = dict(zip(zip(rows, columns, strict=True), map(sage.Integer, values), strict=True))
        space = sage.MatrixSpace(sage.ZZ, *block.shape, sparse=True)
        return space.element_class(space, entries, coerce=False)

    @cached_property
    def _digraph(self) -> Any:
        sage, name = sage_loader.load(), self.labels.__getitem__
        tails, heads, counts = _nonzero(self._counts())
        marks = list(map(sage.Integer, counts))
        if self.theory.valued:
            marks = list(zip(marks, map(sage.Integer, self._signed()[heads, tails].tolist()), strict=True))
        edges = list(zip(map(name, tails), map(name, heads), marks, strict=True))
        return sage.DiGraph([self.labels, edges], format="vertices_and_edges", loops=False, multiedges=False)

    def _signed(self) -> np.ndarray:
        """Return the square exchange matrix; as in Sage, an arrow at a frozen node is never valued."""
        theory = self.theory
        signed = theory.matrix - theory.matrix.T
        if theory.valued:
            gauge = np.ix_(theory.gauge, theory.gauge)
            signed[gauge] //= theory.weights[theory.weights > 0, None].astype(signed.dtype)
        return signed

    def _counts(self) -> np.ndarray:
        return np.maximum(self._signed(), 0) if self.theory.valued else self.theory.arrows

    def _arrow_count(self) -> int:
        arrows = self.theory.arrows
        return int(np.count_nonzero(arrows) if self.theory.valued else arrows.sum())

    @cached_property
    def _index(self) -> dict[Hashable, int]:
        return {label: i for i, label in enumerate(self.labels)}

    def _positions(self, nodes: Any) -> list[int]:
        return positions(nodes, self._index)

    def _with(self, theory: Theory) -> Self:
        """Return another theory on the same labels."""
        return self._of(theory, self.labels)

    def _coerced(self, other: Any) -> Self:
        return other if isinstance(other, type(self)) else type(self)(other)

    def _aligned(self, other: Self) -> Self | None:
        """Return ``other`` with its nodes in our order, or ``None`` if it has other labels."""
        if other.labels == self.labels:
            return other
        if other._index.keys() != self._index.keys():
            return None
        return self._with(other.theory.permuted([other._index[label] for label in self.labels]))

    def _renaming(self, other: QuiverBase, image: Iterable[int]) -> dict[Hashable, Hashable]:
        """Return a map between the positions of two quivers as a map between their labels."""
        return {label: other.labels[i] for label, i in zip(self.labels, image, strict=True)}

    def _entry(self) -> formats.Entry:
        return formats.Entry(self.theory, self.labels)

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        entry = formats.from_record(record)
        return cls.from_theory(entry.theory, entry.labels)

    def _record(self) -> dict[str, Any]:
        return formats.to_record(self._entry())

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> Self:
        return cls._from_record(record)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __setattr__(self, name: str, value: Any) -> None:
        raise AttributeError("a SeibergQuiver is immutable")

    def __delattr__(self, name: str) -> None:
        raise AttributeError("a SeibergQuiver is immutable")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, QuiverBase):
            return NotImplemented
        return self.labels == other.labels and self.theory == other.theory

    def __hash__(self) -> int:
        return hash(self.theory)

    def __repr__(self) -> str:
        theory = self.theory
        text = f"Seiberg quiver on {counted(theory.size, 'node')}"
        if theory.frozen:
            text += f" ({len(theory.frozen)} frozen)"
        if theory.ranks is not None:
            return f"{text} with ranks ({listing(theory.ranks, brief)})"
        return f"{text} with {counted(self._arrow_count(), 'valued arrow' if theory.valued else 'arrow')}"
