r"""
A superpotential, for reading and typesetting.

EXAMPLES::

    sage: from sage_seiberg import SeibergQuiver
    sage: SeibergQuiver.from_superpotential('Tr X [Y, Z]').superpotential()
    X*Y*Z - X*Z*Y
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, Self

from sage_seiberg.core.stored import Stored
from sage_seiberg.face import sage_loader
from sage_seiberg.formats import notation

_TERMS_SHOWN = 1000


class Superpotential(Stored):
    r"""
    A sum of traces with rational coefficients. It iterates over its :meth:`terms`.

    ``str`` gives text that :meth:`.SeibergQuiver.from_superpotential` reads, and ``latex`` typesets it.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: W = theories.conifold().superpotential(); W
        X01_1*X10_1*X01_2*X10_2 - X01_1*X10_2*X01_2*X10_1
        sage: latex(W)
        \operatorname{Tr}\left(X_{01}^{1} X_{10}^{1} X_{01}^{2} X_{10}^{2} - ...\right)
    """

    def __init__(self, terms: Iterable[tuple[int | Fraction, Iterable[str]]]) -> None:
        self._terms = [(Fraction(value), tuple(names)) for value, names in terms]

    def terms(self) -> list[tuple[Any, list[str]]]:
        r"""
        Return the coefficient and the names of the fields of each term. Each field ends where the next starts.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: SeibergQuiver.from_superpotential('X Y Z - 1/2 X Z Y').superpotential().terms()
            [(1, ['X', 'Y', 'Z']), (-1/2, ['X', 'Z', 'Y'])]
        """
        rationals = sage_loader.load().QQ
        return [
            (rationals((value.numerator, value.denominator)), list(names)) for value, names in self._terms
        ]

    def _key(self) -> frozenset[Any]:
        return frozenset((c, min(word[i:] + word[:i] for i in range(len(word)))) for c, word in self._terms)

    def __iter__(self) -> Iterator[tuple[Any, list[str]]]:
        return iter(self.terms())

    def __len__(self) -> int:
        return len(self._terms)

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Superpotential) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def _record(self) -> list[Any]:
        return [(value.numerator, value.denominator, names) for value, names in self._terms]

    @classmethod
    def _restored(cls, record: list[Any], version: int) -> Self:
        return cls((Fraction(above, below), names) for above, below, names in record)

    def _latex_(self) -> str:
        return (
            rf"\operatorname{{Tr}}\left({notation.show(self._terms, tex=True)}\right)" if self._terms else "0"
        )

    def __str__(self) -> str:
        return notation.show(self._terms)

    def __repr__(self) -> str:
        rest = f" + ... ({len(self)} terms)" if len(self) > _TERMS_SHOWN else ""
        return notation.show(self._terms[:_TERMS_SHOWN]) + rest
