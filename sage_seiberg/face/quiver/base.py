"""Making a quiver, and reading off its parts."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from typing import Any, Self

import numpy as np

from sage_seiberg import formats
from sage_seiberg.core.integers import brief
from sage_seiberg.core.linear import is_symbolic
from sage_seiberg.core.model import Model
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Labelled, Theory
from sage_seiberg.face import sage_loader, symbols
from sage_seiberg.face.labels import (
    Labels,
    checked_labels,
    counted,
    default_labels,
    listing,
    marked_positions,
    positions,
)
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
    """The arrows and ranks as the engine holds them, with nodes 0, 1, ...; without adjoints and symbolic ranks."""
    labels: Labels
    """The label of each node of :attr:`theory`."""

    def __new__(cls, data: Any, ranks: Any = None, frozen: Any = None) -> Self:
        if isinstance(data, cls):
            if ranks is None and frozen is None:
                return data
            return data._refrozen(ranks, frozen)
        return cls._built(lambda numbers: converters.convert(data, numbers, frozen), ranks)

    def _refrozen(self, ranks: Any, frozen: Any) -> Self:
        """Return this quiver with other ranks, if they are given, and with more frozen nodes."""
        theory, labels, model = self.theory, self.labels, self._model
        if ranks is None:
            ranks = model.ranks
        still = [labels[i] for i in {*theory.frozen, *marked_positions(frozen, labels)}]
        rows = self._signed() if theory.valued else theory.arrows
        bare = self._built(
            lambda numbers: converters.build(rows, theory.valued, numbers, still, labels), ranks
        )
        return self._holding(bare._model._replace(lineage=model.lineage), labels)

    @classmethod
    def _built(cls, make: Callable[[Any], tuple[Theory, Labels]], ranks: Any) -> Self:
        """Return what ``make`` builds. It takes only numbers, so ones stand in for symbolic ranks."""
        if ranks is None or isinstance(ranks, str | set | frozenset) or hasattr(ranks, "columns"):
            return cls._of(*make(ranks))
        ranks = list(ranks) if isinstance(ranks, Iterator) else ranks
        values: Any = [value for _, value in ranks.items()] if hasattr(ranks, "keys") else ranks
        if not np.iterable(values) or not any(map(is_symbolic, values)):
            return cls._of(*make(ranks))
        theory, labels = make([1 for _ in values])
        return cls._holding(Model(theory).with_ranks(converters.ordered_ranks(ranks, labels)), labels)

    @classmethod
    def _of(cls, theory: Theory, labels: Labels) -> Self:
        quiver = object.__new__(cls)
        quiver.__dict__.update(theory=theory, labels=labels)
        return quiver

    @classmethod
    def _holding(cls, model: Model, labels: Labels | None = None) -> Self:
        quiver = object.__new__(cls)
        labels = default_labels(model.theory.size) if labels is None else labels
        quiver.__dict__.update(theory=model.theory, labels=labels, _model=model)
        return quiver

    @cached_property
    def _model(self) -> Model:
        """The theory, with its superpotential and symbolic ranks if it has them."""
        return Model(self.theory)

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
        return cls._built(lambda numbers: converters.build(rows, False, numbers, frozen, labels), ranks)

    @classmethod
    def from_exchange(cls, rows: Any, ranks: Any = None, frozen: Any = None, labels: Any = None) -> Self:
        r"""
        Return the quiver of a skew-symmetrizable matrix. Rows past its square part are frozen nodes.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver.from_exchange([[0, 2], [-2, 0], [1, 0]])
            Seiberg quiver on 3 nodes (1 frozen) with 3 arrows
        """
        return cls._built(lambda numbers: converters.build(rows, True, numbers, frozen, labels), ranks)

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
        return cls._from_entry(formats.read_one(file, name, format))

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
        Return the ranks.

        OUTPUT: an immutable vector, over ``SR`` if they are symbolic; or ``None`` if there are none

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).seiberg_dual([0, 1]).ranks()
            (2, 5, 1)
        """
        ranks, linear = self.theory.ranks, self._model.linear
        if linear is not None:
            return symbols.vector(linear.forms, linear.symbols)
        return None if ranks is None else immutable_vector(ranks)

    def adjacency_matrix(self) -> Any:
        r"""
        Return the matrix whose entry `(i, j)` counts the arrows from node `i` to node `j`.

        Adjoints are on its diagonal.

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
        if any(self._model.adjoints):
            raise ValueError("a ClusterQuiver cannot hold adjoints: call delete_vector_like_pairs() first")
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
        loops = any(self._model.adjoints)
        return sage.DiGraph([self.labels, edges], format="vertices_and_edges", loops=loops, multiedges=False)

    def _signed(self) -> np.ndarray:
        """Return the square exchange matrix; as in Sage, an arrow at a frozen node is never valued."""
        theory = self.theory
        signed = theory.matrix - theory.matrix.T
        if theory.valued:
            gauge = np.ix_(theory.gauge, theory.gauge)
            signed[gauge] //= theory.weights[theory.weights > 0, None].astype(signed.dtype)
        return signed

    def _counts(self) -> np.ndarray:
        if any(self._model.adjoints):
            return self._model.potential.counts
        return np.maximum(self._signed(), 0) if self.theory.valued else self.theory.arrows

    def _arrow_count(self) -> int:
        arrows = self.theory.arrows
        return int(np.count_nonzero(arrows) if self.theory.valued else self._counts().sum())

    @cached_property
    def _index(self) -> dict[Hashable, int]:
        return {label: i for i, label in enumerate(self.labels)}

    def _positions(self, nodes: Any) -> list[int]:
        return positions(nodes, self._index)

    def _with(self, theory: Theory) -> Self:
        """Return a bare quiver on the same labels."""
        return self._of(theory, self.labels)

    def _coerced(self, other: Any) -> Self:
        return other if isinstance(other, type(self)) else type(self)(other)

    def _aligned(self, other: Self, labelled: int = Labelled.ALL) -> Self | None:
        """Return ``other`` with the nodes that keep their labels in our places, or ``None`` if it lacks them."""
        if not labelled or other.labels == self.labels:
            return other
        fixed = self.labels if labelled == Labelled.ALL else self.frozen_vertices()
        theirs = other.labels if labelled == Labelled.ALL else other.frozen_vertices()
        if set(fixed) != set(theirs) or other.theory.size != self.theory.size:
            return None
        rest, places = iter(other.theory.gauge), set(self._positions(list(fixed)))
        order = [other._index[label] if i in places else next(rest) for i, label in enumerate(self.labels)]
        return self._holding(other._model.permuted(order), tuple(other.labels[i] for i in order))

    def _renaming(self, other: QuiverBase, image: Iterable[int]) -> dict[Hashable, Hashable]:
        """Return a map between the positions of two quivers as a map between their labels."""
        return {label: other.labels[i] for label, i in zip(self.labels, image, strict=True)}

    def _entry(self) -> formats.Entry:
        return formats.Entry(self.theory, self.labels, None, self._model.lineage, self._model.linear)

    @classmethod
    def _from_entry(cls, entry: formats.Entry) -> Self:
        return cls._holding(Model.of(entry), checked_labels(entry.labels, entry.theory.size))

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        return cls._from_entry(formats.from_record(record))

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
        if self.labels != other.labels or self.theory != other.theory:
            return False
        ours, theirs = self._model, other._model
        return (ours.plain and theirs.plain) or ours.isomorphism(theirs, Labelled.ALL) is not None

    def __hash__(self) -> int:
        return hash(self.theory)

    def __repr__(self) -> str:
        theory = self.theory
        text = f"Seiberg quiver on {counted(theory.size, 'node')}"
        if theory.frozen:
            text += f" ({len(theory.frozen)} frozen)"
        if (ranks := self._model.ranks) is not None:
            text += f" with ranks ({listing(ranks, brief if theory.ranked else str)})"
            adjoints = sum(self._model.adjoints)
            return f"{text} and {counted(adjoints, 'adjoint')}" if adjoints else text
        return f"{text} with {counted(self._arrow_count(), 'valued arrow' if theory.valued else 'arrow')}"
