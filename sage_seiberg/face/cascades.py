r"""
Duality cascades.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: N, M = var('N M')
    sage: theories.del_pezzo(1).with_ranks([N, N + 2*M, N + M, N + 3*M]).cascade()
    Cascade of period 4, in which every rank falls by 4*M; up to relabelling, by M in 1 step
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Any, Self

from sage_seiberg.analysis import cascades
from sage_seiberg.core.linear import Linear
from sage_seiberg.core.stored import Stored
from sage_seiberg.face import symbols
from sage_seiberg.face.labels import counted
from sage_seiberg.face.paths import DualityPath

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver


class Cascade(Stored):
    r"""
    The answer of :meth:`.SeibergQuiver.cascade`. It iterates over the nodes of its :meth:`path`.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: cascade = theories.conifold(10, 13).cascade(); cascade
        Cascade of 3 steps, of period 2, in which every rank falls by 6; up to relabelling, by 3 in 1 step
        sage: list(cascade)
        [1, 0, 1]
    """

    def __init__(self, quiver: SeibergQuiver, found: cascades.Cascade) -> None:
        self._quiver, self._found = quiver, found
        self._symbols = quiver._model.linear.symbols if quiver._model.linear else ()

    def path(self) -> DualityPath:
        r"""
        Return the dualities: down to the foot, or with symbolic ranks to the end of the first period.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: path = theories.conifold('N', 'N + M').cascade().path()
            sage: path.table()
            step  node     N(0)   N(1)
            ----  ----  -------  -----
               0              N  N + M
               1     1        N  N - M
               2     0  N - 2*M  N - M
        """
        return DualityPath(self._quiver, list(self))

    def period(self, up_to_equivalence: bool = False) -> int | None:
        r"""
        Return the number of steps after which the quiver comes back with shifted ranks.

        INPUT:

        - ``up_to_equivalence`` -- whether it may come back with its nodes permuted

        OUTPUT: an integer, or ``None`` if the cascade ends or is cut off before a period is complete

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: cascade = theories.conifold('N', 'N + M').cascade()
            sage: cascade.period(), cascade.period(up_to_equivalence=True)
            (2, 1)
        """
        period = self._period(up_to_equivalence)
        return period and period.length

    def shift(self, up_to_equivalence: bool = False) -> Any:
        r"""
        Return the change of the ranks in one :meth:`period`, which has this argument.

        OUTPUT: a vector with an entry for each node, or ``None`` if there is no period

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: cascade = theories.conifold('N', 'N + M').cascade()
            sage: cascade.shift(), cascade.shift(up_to_equivalence=True)
            ((-2*M, -2*M), (-M, -M))
        """
        period = self._period(up_to_equivalence)
        return period and symbols.vector(period.shift, self._symbols)

    def has_ended(self) -> bool:
        r"""
        Return whether the path reaches the foot, where no duality lowers a rank.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: [theories.conifold(n, n + 3).cascade(max_steps=20).has_ended() for n in (10, 1000)]
            [True, False]
        """
        return self._found.ended

    def _period(self, up_to_equivalence: bool) -> cascades.Period | None:
        return self._found.relabelled if up_to_equivalence else self._found.labelled

    def _fall(self, period: cascades.Period) -> tuple[bool, str]:
        """Return whether all ranks fall alike, and by how much."""
        texts = Linear(self._symbols, tuple(tuple(-c for c in form) for form in period.shift)).texts()
        return (True, texts[0]) if len(set(texts)) == 1 else (False, f"({', '.join(texts)})")

    def __iter__(self) -> Iterator[Hashable]:
        return map(self._quiver.labels.__getitem__, self._found.word)

    def __len__(self) -> int:
        return len(self._found.word)

    def __bool__(self) -> bool:
        return True

    def _record(self) -> dict[str, Any]:
        word, *periods, ended = self._found
        return {
            "quiver": self._quiver,
            "word": word,
            "periods": [p and tuple(p) for p in periods],
            "ended": ended,
        }

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> Self:
        labelled, relabelled = (period and cascades.Period(*period) for period in record["periods"])
        return cls(record["quiver"], cascades.Cascade(record["word"], labelled, relabelled, record["ended"]))

    def __repr__(self) -> str:
        _, labelled, relabelled, ended = self._found
        endless = bool(self._symbols and labelled and not ended)
        parts = [] if endless else [f"of {'' if ended else 'more than '}{counted(len(self), 'step')}"]
        if labelled:
            alike, fall = self._fall(labelled)
            start = f" from step {labelled.start + 1} on" * (labelled.start > 0)
            which = "every rank falls" if alike else "the ranks fall"
            parts.append(f"of period {labelled.length}{start}, in which {which} by {fall}")
        text = f"Cascade {', '.join(parts)}"
        if relabelled and not (labelled and labelled.length == relabelled.length):
            verb = "" if labelled else "the ranks fall "
            text += f"; up to relabelling, {verb}by {self._fall(relabelled)[1]} in {counted(relabelled.length, 'step')}"
        return text
