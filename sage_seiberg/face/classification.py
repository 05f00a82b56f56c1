r"""
Sort a list of quivers into duality classes.

EXAMPLES::

    sage: from sage_seiberg import classify, theories
    sage: F0, dP1 = theories.F0(), theories.del_pezzo(1)
    sage: result = classify([F0, dP1, F0.seiberg_dual([0, 1])]); result
    2 duality classes of 3 quivers, all proved distinct
    sage: result.classes
    [[0, 2], [1]]
    sage: print(result.reason(0, 1))
    class 0 against class 1: they differ in an invariant, the Smith form of B:
    (2, 2, 0, 0) against (1, 1, 0, 0)
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from sage_seiberg.analysis import theory_classes
from sage_seiberg.analysis.partition import Partition
from sage_seiberg.analysis.theory_classes import TheoryPartition
from sage_seiberg.core.integers import integer, limit
from sage_seiberg.core.stored import Stored
from sage_seiberg.face.labels import listing
from sage_seiberg.face.paths import DualityPath
from sage_seiberg.face.pictures.table import Table
from sage_seiberg.face.quiver import SeibergQuiver
from sage_seiberg.search.budget import DEFAULT_TIMEOUT

if TYPE_CHECKING:
    import pandas as pd

_COLUMNS = ["quiver", "class", "path", "joins", "its path"]


def _index(value: Any, count: int, what: str) -> int:
    index = integer(value, f"the number of a {what}")
    if not 0 <= index < count:
        raise IndexError(f"there is no {what} {index}; they are numbered from 0 to {count - 1}")
    return index


class Classification(Stored):
    r"""
    The answer of :func:`classify`. Classes are numbered in the order of their first members.

    EXAMPLES::

        sage: from sage_seiberg import classify
        sage: result = classify([['A', 4], ['D', 4], DiGraph([(0, 1), (1, 2), (2, 3), (3, 0)])]); result
        2 duality classes of 3 quivers, all proved distinct
        sage: len(result), loads(dumps(result)).classes
        (2, [[0], [1, 2]])
    """

    _version = 2

    def __init__(self, quivers: list[SeibergQuiver], partition: Partition | TheoryPartition) -> None:
        self._quivers, self._partition = quivers, partition

    @property
    def classes(self) -> list[list[int]]:
        r"""
        The positions in the input of the members of each class. Replayed paths join each class.

        EXAMPLES::

            sage: from sage_seiberg import classify
            sage: classify([['A', 3], ['B', 3], ['D', 3]]).classes
            [[0, 2], [1]]
        """
        return self._partition.classes

    @property
    def labels(self) -> list[int]:
        r"""
        The number of the class of each quiver.

        EXAMPLES::

            sage: from sage_seiberg import classify
            sage: classify([['A', 3], ['B', 3], ['D', 3]]).labels
            [0, 1, 0]
        """
        return self._partition.labels

    @property
    def undecided(self) -> list[tuple[int, int]]:
        r"""
        The pairs of class numbers that are neither joined nor proved distinct.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver, classify
            sage: deformed = [SeibergQuiver.from_superpotential(f'X Y Z - {q} X Z Y') for q in (2, 1/2, 3)]
            sage: result = classify(deformed); result
            2 duality classes of 3 quivers, with 1 pair of classes undecided
            sage: result.undecided
            [(0, 1)]
        """
        return self._partition.undecided

    def reason(self, first: int, second: int) -> str | None:
        r"""
        Return why the classes with these two numbers are not dual, or ``None`` if they are undecided.

        EXAMPLES::

            sage: from sage_seiberg import classify
            sage: print(classify([['A', 6], ['E', 6]]).reason(0, 1))
            class 0 against class 1: they differ in an invariant, the corank and Arf invariant mod 2:
            (0, 0) against (0, 1)
        """
        first, second = (_index(number, len(self), "class") for number in (first, second))
        if first == second:
            raise ValueError(f"a reason needs two different classes, but both are class {first}")
        return self._partition.reason(first, second)

    def path(self, member: int) -> DualityPath:
        r"""
        Return a path from the quiver at this position to the first member of its class.

        With anomalous ranks or vector-like pairs duality is directed, and the class may be joined only
        through common duals. Then this raises ``ValueError``, and :meth:`link` gives the paths.

        EXAMPLES::

            sage: from sage_seiberg import classify, theories
            sage: Q = theories.del_pezzo(0)
            sage: classify([Q, Q.seiberg_dual([0, 1]).relabel('xyz')]).path(1)
            Duality path of length 2: ['y', 'x']
        """
        link = self._partition.link(_index(member, len(self._quivers), "quiver"))
        direct = link.other == self.classes[self.labels[link.member]][0]
        if direct and link.other_word and not link.word and not self._quivers[link.other]._model.exact:
            return self._path(link.other, link.other_word, self._quivers[link.member]).inverse()
        if link.other_word or not direct:
            raise ValueError(
                f"duality is directed here, and no forward path from quiver {link.member} to the first "
                f"of its class was found; link({link.member}) joins it to quiver {link.other}"
            )
        return self._path(link.member, link.word, self._quivers[link.other])

    def link(self, member: int) -> tuple[DualityPath, int, DualityPath]:
        r"""
        Return a path from this quiver, another member's position, and a path from that one to the same dual.

        Following the links leads from any member to the first of its class.

        OUTPUT: a triple of a :class:`.DualityPath`, an integer and a :class:`.DualityPath`

        EXAMPLES::

            sage: from sage_seiberg import classify, theories
            sage: classify([theories.conifold(*ranks).without_superpotential() for ranks in [(7, 10), (1, 4)]]).link(1)
            (Duality path of length 0: [], 0, Duality path of length 2: [1, 0])
        """
        link = self._partition.link(_index(member, len(self._quivers), "quiver"))
        theirs = self._path(link.other, link.other_word, None)
        return self._path(link.member, link.word, theirs.target()), link.other, theirs

    def table(self) -> Table:
        r"""
        Return a table with a row for each quiver: its class, and its :meth:`link`.

        EXAMPLES::

            sage: from sage_seiberg import classify, theories
            sage: Q = theories.del_pezzo(0)
            sage: classify([Q, theories.F0(), Q.seiberg_dual([0, 1])]).table()
            quiver  class    path  joins  its path
            ------  -----  ------  -----  --------
                 0      0      []      0        []
                 1      1      []      1        []
                 2      0  [1, 0]      0        []
        """
        rows = [[f"[{listing(c)}]" if isinstance(c, list) else str(c) for c in row] for row in self._rows()]
        return Table(_COLUMNS, rows)

    def frame(self) -> pd.DataFrame:
        r"""
        Return :meth:`table` as a pandas data frame, with each path in full as a list of labels.

        EXAMPLES::

            sage: from sage_seiberg import classify
            sage: classify([['A', 3], ['B', 3], ['D', 3]]).frame()['class'].tolist()
            [0, 1, 0]
        """
        import pandas as pd

        return pd.DataFrame(self._rows(), columns=_COLUMNS).set_index("quiver")

    def _labelled(self, member: int, word: list[int]) -> list[Any]:
        labels = self._quivers[member].labels
        return [labels[node] for node in word]

    def _path(self, member: int, word: list[int], target: SeibergQuiver | None) -> DualityPath:
        return DualityPath(self._quivers[member], self._labelled(member, word), target)

    def _rows(self) -> list[list[Any]]:
        return [
            [i, self.labels[i], self._labelled(i, word), j, self._labelled(j, other_word)]
            for i, word, j, other_word in map(self._partition.link, range(len(self._quivers)))
        ]

    def _record(self) -> dict[str, Any]:
        return {"quivers": self._quivers, "findings": self._partition.record()}

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> Classification:
        quivers, findings = record["quivers"], record["findings"]
        if "bare" in findings:
            return cls(quivers, TheoryPartition.restored([quiver._model for quiver in quivers], findings))
        return cls(quivers, Partition.restored([quiver.theory for quiver in quivers], findings))

    def __len__(self) -> int:
        return len(self.classes)

    def __repr__(self) -> str:
        count, quivers, pairs = len(self), len(self._quivers), len(self.undecided)
        text = f"{count} duality class{'es' * (count != 1)} of {quivers} quiver{'s' * (quivers != 1)}"
        if pairs:
            return f"{text}, with {pairs} pair{'s' * (pairs > 1)} of classes undecided"
        return f"{text}, all proved distinct" if count > 1 else text


def classify(
    quivers: Iterable[Any],
    n_jobs: int | None = None,
    method: Any = "auto",
    max_states: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
    progress: bool | None = None,
) -> Classification:
    r"""
    Sort quivers into duality classes, with a path for each member and a reason for each separation.

    INPUT:

    - ``quivers`` -- anything that :class:`.SeibergQuiver` takes; all with ranks, or all without

    - ``n_jobs`` -- the number of processes, -1 for one on each core. By default it is one, or whatever
      ``joblib.parallel_config`` sets, such as a Dask cluster. The answer does not depend on it. Only bare quivers
      are spread over them.

    - ``method``, ``max_states``, ``seed`` -- for each search between two classes that cheaper means
      neither join nor part, as in :meth:`~sage_seiberg.SeibergQuiver.find_dual_path`. On `n` nodes,
      ``max_states`` is by default `40 n^3`, and at least 20,000.

    - ``timeout`` -- seconds for the searches in each group of quivers that share their invariants

    - ``progress`` -- whether to show progress bars; by default, on a terminal after one second

    EXAMPLES::

        sage: from sage_seiberg import classify, theories
        sage: seeds = [theories.del_pezzo(3), theories.Ypq(3, 1), theories.Ypq(3, 2)]
        sage: classify([Q.seiberg_dual(word) for word in ([], [0, 2, 1]) for Q in seeds]).classes
        [[0, 3], [1, 4], [2, 5]]
    """
    if isinstance(quivers, str | SeibergQuiver) or not isinstance(quivers, Iterable):
        raise TypeError(f"classify takes a list of quivers, not one {type(quivers).__name__}")
    converted = []
    for position, data in enumerate(quivers):
        try:
            converted.append(SeibergQuiver(data))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"quiver {position}: {error}") from None
    models, most = [quiver._model for quiver in converted], limit(max_states, "max_states")
    return Classification(
        converted, theory_classes.classify(models, n_jobs, method, most, timeout, seed, progress)
    )
