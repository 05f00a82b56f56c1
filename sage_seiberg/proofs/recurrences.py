"""Linear recurrent sequences of integers: proofs, in ball arithmetic, that they never turn negative."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import Any

from flint import acb_mat, acb_poly, arb, ctx, fmpz_mat, fmpz_poly

from sage_seiberg.search.budget import Budget

_BITS, _BITS_A_ROOT = 128, 4


@contextmanager
def _precision(degree: int) -> Iterator[None]:
    before, ctx.prec = ctx.prec, _BITS + _BITS_A_ROOT * degree
    try:
        yield
    finally:
        ctx.prec = before


def least_polynomial(rows: Sequence[list[int]]) -> Any:
    """Return the least P with x P(L) = 0, given x, xL, xL^2, ... up to the first that depends on those before."""
    degree = fmpz_mat(list(rows)).rank()
    kernel = fmpz_mat(list(rows[: degree + 1])).transpose().nullspace()[0]
    return fmpz_poly([kernel[i, 0] // kernel[degree, 0] for i in range(degree + 1)])


def radius(polynomial: Any, period: int) -> Any:
    """Return a ball round the largest modulus of a root, to the power 1 / ``period``."""
    with _precision(polynomial.degree()):
        largest = arb(0)
        for root, _ in polynomial.complex_roots():
            largest = largest.max(abs(root))
        return largest.root(period)


class _MainTerm:
    """The sequences that obey a polynomial with a simple root t > 0, and other roots z_1, z_2, ... below it.

    Such a sequence is c t^m + e_m. Let E shift a sequence, and let e^i be (E - z_i) e^(i-1), with e^0 = e. The
    last of these vanishes. If |e^i_m| <= M t^m for all m, then by induction on m the same holds of e^(i-1), with
    |e^(i-1)_0| + M / (t - |z_i|) for M. The sequence is positive if the M of e^0 is below c.
    """

    def __init__(self, top: Any, others: list[Any]) -> None:
        self.gaps = [top.real - abs(root) for root in others]
        products = [acb_poly([1])]
        for root in others:
            products.append(products[-1] * acb_poly([-root, 1]))
        main = products[-1] * (1 / products[-1](top))
        forms = [main] + [product - main * product(top) for product in products[:-1]]
        self.forms = acb_mat([[form[j] for j in range(len(forms))] for form in forms])

    @classmethod
    def of(cls, polynomial: Any) -> _MainTerm | None:
        roots = [root for root, power in polynomial.complex_roots() for _ in range(power)]
        top, *others = sorted(roots, key=lambda root: -abs(root).mid())
        leads = top.imag.is_zero() and top.real > 0 and all(abs(root) < top.real for root in others)
        return cls(top, others) if leads else None

    def dominates(self, terms: Sequence[int]) -> bool:
        main, *firsts = (self.forms * acb_mat([[term] for term in terms[: len(self.gaps) + 1]])).entries()
        bound = arb(0)
        for first, gap in zip(firsts[::-1], self.gaps[::-1], strict=True):
            bound = abs(first) + bound / gap
        return bool(main.real > bound)


def never_negative(polynomial: Any, sequences: Iterable[Sequence[int]], budget: Budget) -> bool:
    """Return whether it is proved of each sequence, which obeys ``polynomial`` and is given by its first terms."""
    degree, known = polynomial.degree(), {}

    def proved(terms: Sequence[int], least: Any) -> bool:
        if least.degree() == 0:
            return True
        key = tuple(least.coeffs())
        if key not in known:
            known[key] = _MainTerm.of(least)
        if (main := known[key]) is not None:
            return main.dominates(terms)
        # Polynomial growth has no simple main term, but its differences come to one.
        steps = [after - before for before, after in pairwise(terms)]
        return least(1) == 0 and terms[0] >= 0 and proved(steps, least // fmpz_poly([-1, 1]))

    with _precision(degree):
        for terms in sequences:
            # The generating function is this over the polynomial. In lowest terms it shows the least recurrence.
            numerator = fmpz_poly((polynomial * fmpz_poly(list(terms[:degree])[::-1])).coeffs()[degree:])
            if budget.late or not proved(terms, polynomial // polynomial.gcd(numerator)):
                return False
    return True
