"""Dualizing a quiver, its anomalies, and its symmetries."""

from typing import Any, Self

from sage_seiberg.core.theory import ForbiddenMove, Labelled
from sage_seiberg.face import sage_loader, symbols
from sage_seiberg.face.labels import by_label, checked_labels
from sage_seiberg.face.quiver import converters
from sage_seiberg.face.quiver.base import QuiverBase, immutable_vector
from sage_seiberg.proofs.nodes import mismatch


class Moves(QuiverBase):
    """The methods that give one new quiver, or compare two."""

    def seiberg_dual(self, nodes: Any) -> Self:
        r"""
        Return the Seiberg dual at a node, or at each of a sequence of nodes in turn.

        The node's rank `N_c` becomes `N_f - N_c`, its arrows are reversed, and each path of two arrows through it
        gives a meson. A theory with a superpotential then loses its massive fields. A bare quiver loses all its
        vector-like pairs away from the node. A move is forbidden if the node is frozen or has an adjoint, the new
        rank is not positive, or a bare quiver gains a connected component.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(0)
            sage: Q.seiberg_dual(0).adjacency_matrix()
            [0 0 3]
            [3 0 0]
            [0 6 0]
            sage: Q.seiberg_dual([0, 1, 2] * 3).ranks()[1]
            811537892743746482789
            sage: Q.with_ranks([1, 5, 1]).seiberg_dual(1)
            Traceback (most recent call last):
            ...
            ForbiddenMove: step 1: cannot dualize node 1, because its new rank would not be positive
        """
        word = self._positions(nodes)
        try:
            return self._holding(self._model.dualize(word), self.labels)
        except ForbiddenMove as error:
            raise ForbiddenMove(error.step, self.labels[word[error.step]], error.cause) from None

    def with_ranks(self, ranks: Any) -> Self:
        r"""
        Return this quiver with other ranks: a sequence, or a dictionary by label.

        They may be linear in symbols, as expressions or as text. The superpotential is kept.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).with_ranks([4, 4, 4])
            Seiberg quiver on 3 nodes with ranks (4, 4, 4)
            sage: N, M = var('N M')
            sage: theories.conifold().with_ranks([N, N + M]).seiberg_dual(1)
            Seiberg quiver on 2 nodes with ranks (N, N - M)
        """
        return self._holding(
            self._model.with_ranks(converters.ordered_ranks(ranks, self.labels)), self.labels
        )

    def without_ranks(self) -> Self:
        r"""
        Return the bare quiver, whose dualities are plain mutations.

        The superpotential is dropped, and so are arrows between frozen nodes, as in Sage. Adjoints are refused.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).without_ranks()
            Seiberg quiver on 3 nodes with 9 arrows
        """
        return self.with_ranks(None)

    def anomalies(self) -> Any:
        r"""
        Return outgoing minus incoming flavours at each gauge node, and 0 at each frozen one.

        OUTPUT: an immutable vector, in the order of :meth:`vertices`

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).with_ranks([1, 1, 2]).anomalies()
            (-3, 3, 0)
        """
        if linear := self._model.linear:
            return symbols.vector(self._model.anomalies(), linear.symbols)
        return immutable_vector(self.theory.anomalies())

    def is_anomaly_free(self) -> bool:
        r"""
        Return whether each gauge node has as many incoming as outgoing flavours.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(0)
            sage: Q.is_anomaly_free(), Q.with_ranks([1, 1, 2]).is_anomaly_free()
            (True, False)
        """
        return not any(map(any, self._model.anomalies()) if self._model.linear else self.theory.anomalies())

    def anomaly_free_ranks(self) -> Any:
        r"""
        Return the lattice of integer vectors that cancel the anomalies.

        Its vectors with all entries positive are the anomaly-free choices of ranks.

        OUTPUT: a free module over ``ZZ``

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.del_pezzo(0).anomaly_free_ranks().basis_matrix()
            [1 1 1]
            sage: Q = theories.del_pezzo(3)
            sage: lattice = Q.anomaly_free_ranks()
            sage: lattice.rank(), Q.ranks() in lattice
            (4, True)
        """
        if self.theory.valued:
            raise ValueError("ranks need a skew-symmetric matrix; this one is only skew-symmetrizable")
        sage, gauge = sage_loader.load(), list(self.theory.gauge)
        conditions = sage.matrix(sage.ZZ, len(gauge), self.theory.size, self._signed()[gauge].tolist())
        return conditions.right_kernel()

    def delete_vector_like_pairs(self) -> Self:
        r"""
        Return the bare quiver with opposite arrows cancelled in pairs, and with no adjoints.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver([[0, 3], [1, 0]]).delete_vector_like_pairs().adjacency_matrix()
            [0 2]
            [0 0]
        """
        return self._holding(
            self._model._replace(theory=self.theory.without_pairs(), lineage=None), self.labels
        )

    def opposite(self) -> Self:
        r"""
        Return this quiver with every arrow reversed. The two need not be isomorphic.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: Q = SeibergQuiver(['A', 3])
            sage: Q.opposite().digraph().edges(sort=True, labels=False)
            [(1, 0), (1, 2)]
            sage: Q.opposite().is_isomorphic(Q)
            False
        """
        return self._holding(self._model.opposite(), self.labels)

    def relabel(self, labels: Any) -> Self:
        r"""
        Return this quiver with its nodes renamed.

        ``labels`` is a sequence in the order of :meth:`vertices`, a function, or a dictionary from old to new
        labels. If it only permutes the labels, :meth:`vertices` keeps its order and the matrix is permuted.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(0).seiberg_dual([0, 1])
            sage: Q.relabel({0: 'top'}).vertices()
            ['top', 1, 2]
            sage: Q.ranks(), Q.relabel({0: 1, 1: 0}).ranks()
            ((2, 5, 1), (5, 2, 1))
        """
        if hasattr(labels, "iloc") and not set(labels.keys()) <= set(self.labels):
            labels = by_label(labels, self.labels, "labels")
        elif hasattr(labels, "keys"):
            labels = dict(labels.items())
            self._positions(list(labels))
            labels = [labels.get(label, label) for label in self.labels]
        elif callable(labels) and not hasattr(labels, "__len__"):
            labels = map(labels, self.labels)
        renamed = self._holding(self._model, checked_labels(labels, self.theory.size))
        return self._aligned(renamed) or renamed

    def canonical_label(self, certificate: bool = False) -> Any:
        r"""
        Return the one quiver on 0, 1, ... that stands for all those isomorphic to this one.

        With ``certificate``, also return the dictionary from our labels to its labels. A superpotential that is
        no tiling is carried along, but has no say in the order of the nodes.

        OUTPUT: a quiver; with ``certificate``, a pair of it and a dictionary

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(2).relabel('abcde')
            sage: Q.canonical_label() == Q.relabel('cabed').canonical_label()
            True
            sage: C, renaming = Q.canonical_label(certificate=True)
            sage: Q.relabel(renaming).digraph() == C.digraph()
            True
        """
        order = self._model.canonical_order()
        canonical = self._holding(self._model.permuted(order))
        return (
            (canonical, {self.labels[node]: p for p, node in enumerate(order)}) if certificate else canonical
        )

    def is_isomorphic(
        self, other: Any, certificate: bool = False, up_to_equivalence: bool | str = True
    ) -> Any:
        r"""
        Return whether a renaming of nodes gives ``other``, with its ranks and frozen nodes.

        Where both have a superpotential, a permutation and rescaling of the fields must match those too.

        INPUT:

        - ``certificate`` -- whether also to return that renaming as a dictionary, or ``None``

        - ``up_to_equivalence`` -- ``True``; ``'mutable'``, so that frozen nodes keep their labels; or ``False``,
          so that all do

        OUTPUT: a boolean; with ``certificate``, a pair of it and a dictionary or ``None``

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(0)
            sage: Q.seiberg_dual(0).is_isomorphic(Q.seiberg_dual(1), certificate=True)
            (True, {0: 1, 1: 2, 2: 0})
            sage: Q.is_isomorphic(Q.with_ranks([2, 2, 2]))
            False
        """
        labelled = Labelled.of(up_to_equivalence)
        quiver = self._aligned(self._coerced(other), labelled)
        image = None if quiver is None else self._isomorphism(quiver, labelled)
        if not certificate:
            return image is not None
        return (False, None) if quiver is None or image is None else (True, self._renaming(quiver, image))

    def _isomorphism(self, other: QuiverBase, labelled: int = False) -> list[int] | None:
        ours, theirs = self._model, other._model
        if not (ours.linear or theirs.linear) and mismatch(self.theory, other.theory, labelled):
            return None
        if ours.plain and theirs.plain:
            return self.theory.isomorphism(other.theory, labelled)
        return ours.isomorphism(theirs, labelled)
