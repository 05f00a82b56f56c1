r"""
A chain of Seiberg dualities from one quiver to another.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: path = theories.conifold(7, 10).seiberg_path_to(theories.conifold(1, 4))
    sage: [Q.ranks() for Q in path.theories()]
    [(7, 10), (7, 4), (1, 4)]
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import accumulate, pairwise
from math import prod
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from sage_seiberg.core.integers import brief
from sage_seiberg.core.model import Model, replay
from sage_seiberg.core.stored import Stored
from sage_seiberg.face import sage_loader, symbols
from sage_seiberg.face.labels import listing
from sage_seiberg.face.pictures.table import Table
from sage_seiberg.formats import Certificate
from sage_seiberg.formats.files import PathLike

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver


def _quivers() -> type[SeibergQuiver]:
    from sage_seiberg.face.quiver import SeibergQuiver

    return SeibergQuiver


class DualityPath(tuple[Hashable, ...], Stored):
    r"""
    The nodes to dualize in turn, in the labels of the source.

    It is a tuple of those labels, so ``Q.seiberg_dual(path)`` and Sage's ``Q.mutate(path)`` replay it.
    It is true even when it is empty. ``p + q`` is the path that goes on by ``q`` from the end of ``p``.

    INPUT:

    - ``source`` -- a quiver

    - ``word`` -- a sequence of its labels

    - ``target`` -- a quiver isomorphic to the one where the word ends; by default, that one

    EXAMPLES::

        sage: from sage_seiberg import DualityPath, theories
        sage: Q = theories.del_pezzo(0)
        sage: path = DualityPath(Q, [0, 1]); path
        Duality path of length 2: [0, 1]
        sage: list(path), len(path), bool(DualityPath(Q, []))
        ([0, 1], 2, True)
        sage: DualityPath(Q, [0, 1], Q)
        Traceback (most recent call last):
        ...
        ValueError: the path does not end at the target
    """

    _source: SeibergQuiver
    _target: SeibergQuiver
    _word: Sequence[int]
    _image: Sequence[int]

    def __new__(cls, source: Any, word: Any, target: Any = None) -> Self:
        start = _quivers()(source)
        labels = list(word)
        end = start.seiberg_dual(labels)
        goal = end if target is None else start._coerced(target)
        if labels and start._model.lineage is None and not goal._model.exact:
            raise ValueError("between a theory and a bare quiver, only the theory may move")
        image = range(end.theory.size) if target is None else replay(end._model, [], goal._model)
        return cls._unchecked(start, start._positions(labels), goal, image)

    @classmethod
    def _unchecked(
        cls, source: SeibergQuiver, word: Sequence[int], target: SeibergQuiver, image: Sequence[int]
    ) -> Self:
        """Wrap a path in positions that the engine has replayed."""
        labels = source.labels
        path = super().__new__(cls, [labels[node] for node in word])
        path._source, path._target, path._word, path._image = source, target, word, image
        return path

    def source(self) -> SeibergQuiver:
        r"""
        Return the quiver where the path starts.

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: DualityPath(theories.del_pezzo(0), [0, 1]).source()
            Seiberg quiver on 3 nodes with ranks (1, 1, 1)
        """
        return self._source

    def target(self) -> SeibergQuiver:
        r"""
        Return the quiver that the path reaches after :meth:`relabeling`.

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: DualityPath(theories.del_pezzo(0), [0, 1]).target()
            Seiberg quiver on 3 nodes with ranks (2, 5, 1)
        """
        return self._target

    def relabeling(self) -> dict[Hashable, Hashable]:
        r"""
        Return the label in the target of each node of the last theory.

        OUTPUT: a dictionary from the source's labels to the target's

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: Q = theories.del_pezzo(0)
            sage: DualityPath(Q, [0], Q.relabel('xyz').seiberg_dual('y')).relabeling()
            {0: 'y', 1: 'z', 2: 'x'}
        """
        return self._source._renaming(self._target, self._image)

    def theories(self) -> list[SeibergQuiver]:
        r"""
        Return the source, and the theory after each step.

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: DualityPath(theories.del_pezzo(0), [0, 1]).theories()
            [Seiberg quiver on 3 nodes with ranks (1, 1, 1),
             Seiberg quiver on 3 nodes with ranks (2, 1, 1),
             Seiberg quiver on 3 nodes with ranks (2, 5, 1)]
        """
        return [self._source._holding(model, self._source.labels) for model in self._replay()]

    def table(self) -> Table:
        r"""
        Return a table of the ranks after each step, or of the number of arrows if there are no ranks.

        OUTPUT: a table that prints as text, and that ``latex`` typesets

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: DualityPath(theories.del_pezzo(0).relabel('abc'), 'abc').table()
            step  node  N(a)  N(b)  N(c)
            ----  ----  ----  ----  ----
               0           1     1     1
               1     a     2     1     1
               2     b     2     5     1
               3     c     2     5    29
        """
        if self._source._model.linear:
            names = [f"N({label})" for label in self._source.labels]
            sizes = [list(model.ranks or ()) for model in self._replay()]
        else:
            names, series = self._series()
            sizes = [list(map(brief, row)) for row in zip(*series, strict=True)]
        rows = [
            [str(step), str(node), *row]
            for step, (node, row) in enumerate(zip(["", *self], sizes, strict=True))
        ]
        if deleted := self.deleted_pairs():
            names.append("deleted pairs")
            for step, row in enumerate(rows):
                row.append(
                    listing(
                        [f"{i}-{j}" + f" x{brief(n)}" * (n > 1) for at, i, j, n in deleted if at == step], str
                    )
                )
        return Table(["step", "node", *names], rows)

    def conditions(self) -> list[Any]:
        r"""
        Return the inequalities under which every symbolic rank along the path is positive.

        Each symbol stands for a positive integer. With numerical ranks the list is empty.

        OUTPUT: a list of symbolic inequalities

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: N, M = var('N M')
            sage: path = theories.conifold(N, N + M).seiberg_path_to(theories.conifold(N - 3*M, N - 2*M)); path
            Duality path of length 3: [1, 0, 1], if N > 3*M
            sage: path.conditions()
            [N > 3*M]
        """
        linear, forms = self._source._model.linear, self._source._model.conditions(self._word)
        return [symbols.inequality(form, linear.symbols) for form in forms] if linear else []

    def redefinition(self) -> dict[str, tuple[Any, str]]:
        r"""
        Return the field redefinition that turns the last superpotential into the target's.

        OUTPUT: a dictionary from each field of the last theory to a factor and a field of the target, whose product
        takes its place. A factor is rational, or a symbolic product of principal roots.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: first, second = map(SeibergQuiver.from_superpotential, ['X Y Z - X Z Y', '2 A B C - 2 A C B'])
            sage: first.seiberg_path_to(second).redefinition()
            {'X': (2, 'A'), 'Y': (1, 'B'), 'Z': (1, 'C')}
        """
        end = self._source.seiberg_dual(list(self))
        found = end._model.redefinition(self._target._model.permuted(self._image), True)
        if found is None:
            raise ValueError(
                "here the superpotentials differ by more than a permutation and rescaling; they were matched in a "
                "simpler dual, and a path that ends at a toric phase shows its redefinition"
            )
        rationals, ours, theirs = sage_loader.load().QQ, end._field_names(), self._target._field_names()
        factors = {
            field: prod(
                (rationals(str(base)) ** rationals(str(power)) for base, power in scale.items()),
                start=rationals(1),
            )
            for field, scale in found.scales().items()
        }
        return {ours[field]: (factors[field], theirs[image]) for field, image in found.fields.items()}

    def deleted_pairs(self) -> list[tuple[int, Hashable, Hashable, int]]:
        r"""
        Return ``(step, node, node, number)`` wherever a step deleted stored vector-like pairs of a bare quiver.

        Steps count from 1. Such a step cannot be undone.

        OUTPUT: a list of such tuples

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, SeibergQuiver
            sage: path = DualityPath(SeibergQuiver([[0, 1, 0], [0, 0, 2], [0, 1, 0]]), [0]); path
            Duality path of length 1: [0], deleting vector-like pairs at step 1
            sage: path.deleted_pairs()
            [(1, 1, 2, 1)]
        """
        if not self._source.theory.paired or self._source._model.lineage is not None:
            return []
        labels, deleted = self._source.labels, []
        pairs = (np.triu(np.minimum(theory.matrix, theory.matrix.T), 1) for theory, *_ in self._replay())
        for step, (before, after) in enumerate(pairwise(pairs), 1):
            for i, j in np.argwhere(before > after).tolist():
                deleted.append((step, labels[i], labels[j], before.item(i, j) - after.item(i, j)))
        return deleted

    def inverse(self) -> Self:
        r"""
        Return the path from the target back to the source, in the labels of the target.

        With anomalous ranks or deleted vector-like pairs there may be none, and this raises ``ValueError``.

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: Q = theories.del_pezzo(0)
            sage: DualityPath(Q, [0, 1], Q.seiberg_dual([0, 1]).relabel('xyz')).inverse()
            Duality path of length 2: ['y', 'x']
        """
        word = [self._image[node] for node in reversed(self._word)]
        start, image = self._target, np.argsort(self._image).tolist()
        if start._model.lineage is None and not self._source._model.exact:  # a bare quiver has no such moves
            start = start._holding(self._source._model.dualize(self._word).permuted(image), start.labels)
        back = self._unchecked(start, word, self._source, image)
        try:
            back._certificate().verify()
        except ValueError:
            cause = "it deletes vector-like pairs" if self.deleted_pairs() else "the ranks are anomalous"
            raise ValueError(f"this path has no inverse, because {cause}") from None
        return back

    def plot(
        self, columns: int | None = None, max_frames: int = 12, layout: Any = None, **options: Any
    ) -> Any:
        r"""
        Return a strip of the theories along the path, each with the next node to dualize marked.

        By default there are four ``columns``, or fewer for large quivers. A path with more than ``max_frames``
        theories loses its middle. The other arguments are those of :meth:`.SeibergQuiver.plot`.

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: DualityPath(theories.del_pezzo(3), [0, 1, 2]).plot()
            Graphics object consisting of ... graphics primitives
        """
        from sage_seiberg.face.pictures.quivers import strip

        return strip(self, columns, max_frames, layout, options)

    def plot_ranks(self, **options: Any) -> Any:
        r"""
        Return a plot of each rank, or else of the number of arrows, against the step.

        The scale is logarithmic where the numbers grow faster than a cascade's.

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: DualityPath(theories.conifold(31, 34), [1, 0] * 5).plot_ranks()
            Graphics object consisting of 2 graphics primitives
        """
        from sage_seiberg.face.pictures.charts import ranks_chart

        if self._source._model.linear:
            raise ValueError("symbolic ranks cannot be plotted; see table()")
        return ranks_chart(*self._series(), "rank" if self._source.theory.ranked else "arrows", options)

    def write(self, file: PathLike) -> None:
        r"""
        Write the path as a JSON certificate, which ``sage-seiberg verify`` replays.

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: file = tmp_filename(ext='.json')
            sage: DualityPath(theories.del_pezzo(0), [0, 1]).write(file)
            sage: import json, pathlib
            sage: json.loads(pathlib.Path(file).read_text())['word']
            [0, 1]
        """
        self._certificate().write(file)

    @classmethod
    def read(cls, file: PathLike) -> Self:
        r"""
        Return the path in a certificate, after replaying it.

        EXAMPLES::

            sage: from sage_seiberg import DualityPath, theories
            sage: path, file = DualityPath(theories.del_pezzo(0), [0, 1]), tmp_filename(ext='.json')
            sage: path.write(file)
            sage: DualityPath.read(file) == path == loads(dumps(path))
            True
        """
        return cls._from_certificate(Certificate.read(file))

    def _replay(self) -> Iterator[Model]:
        return accumulate(self._word, lambda model, k: model.dualize([k]), initial=self._source._model)

    def _series(self) -> tuple[list[str], list[tuple[int, ...]]]:
        """Return the name of each rank, or of the arrow count, and its value at every step."""
        source = self._source
        if not source.theory.ranked:
            return ["arrows"], [tuple(source._with(theory)._arrow_count() for theory, *_ in self._replay())]
        ranks = [model.ranks or () for model in self._replay()]
        return [f"N({label})" for label in source.labels], list(zip(*ranks, strict=True))

    def _certificate(self) -> Certificate:
        return Certificate(self._source._entry(), self._target._entry(), self._word, self._image)

    @classmethod
    def _from_certificate(cls, certificate: Certificate) -> Self:
        if certificate.target_word:
            raise ValueError(
                "this certificate joins two quivers at a common dual, and is not a path from one to the other"
            )
        source, target = map(_quivers()._from_entry, (certificate.source, certificate.target))
        return cls._unchecked(source, certificate.word, target, certificate.relabeling)

    @classmethod
    def _from_record(cls, record: dict[str, Any]) -> Self:
        certificate = Certificate.from_record(record)
        certificate.verify()
        return cls._from_certificate(certificate)

    def _record(self) -> dict[str, Any]:
        return self._certificate().to_record()

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> Self:
        return cls._from_record(record)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, DualityPath):
            return super().__add__(other)
        # The second path may start from our last theory or from our target, or else from any copy of them.
        start, last = other._source, self._source.seiberg_dual(list(self))
        if start == self._target:
            joint = list(self._image)
        elif (found := last._isomorphism(start)) is not None:
            joint = found
        else:
            raise ValueError("the second path does not start where the first one ends")
        word = [*self._word, *map(joint.index, other._word)]
        image = [other._image[node] for node in joint]
        replay(self._source._model, word, other._target._model, relabeling=image)
        return self._unchecked(self._source, word, other._target, image)

    def __bool__(self) -> bool:
        return True

    def __eq__(self, other: object) -> bool:
        if isinstance(other, DualityPath) and (self._source, self._target) != (other._source, other._target):
            return False
        return super().__eq__(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = tuple.__hash__

    def _describe(self) -> str:
        text = f"path of length {len(self)}: [{listing(self)}]"
        model = self._source._model
        if model.linear and (forms := model.conditions(self._word)):
            text += f", if {' and '.join(map(model.linear.inequality, forms))}"
        steps = sorted({step for step, *_ in self.deleted_pairs()})
        if steps:
            text += f", deleting vector-like pairs at step{'s' * (len(steps) > 1)} {listing(steps)}"
        return text

    def __repr__(self) -> str:
        return f"Duality {self._describe()}"
