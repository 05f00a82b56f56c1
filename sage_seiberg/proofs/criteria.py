"""The criteria by which a full subquiver of one member shows that a class lacks something. All quivers are plain."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from flint import fmpq_mat, fmpq_poly

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs import finite, toric, weak_forks
from sage_seiberg.proofs.acyclic import alexander, are_acyclic, arrow_degrees, is_cyclic_triangle
from sage_seiberg.proofs.surfaces import Surface
from sage_seiberg.proofs.twist import Twist
from sage_seiberg.proofs.witness import fields, member, number, numbers, require
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.reddening import checked

REDDENING, GREEN = "reddening sequence", "maximal green sequence"
ACYCLIC, MULTIPLE = "acyclic member", "member with a multiple arrow"
_MOST_TRIANGLES = 5000
_DEGREE_WORK = 500_000  # nodes times bundles of arrows
_ALEXANDER_NODES = 40


def cyclic_triangle(a: np.ndarray) -> list[int] | None:
    """Look for three nodes that span a mutation-cyclic quiver."""
    multiple = a > 1
    arrows = np.argwhere(np.triu(multiple)).tolist()
    triangles = ([i, j, k] for i, j in arrows for k in np.flatnonzero(multiple[j] & multiple[:, i]).tolist())
    for i, j, k in islice(triangles, _MOST_TRIANGLES):
        if is_cyclic_triangle(int(a[i, j]), int(a[j, k]), int(a[k, i])):
            return [i, j, k]
    return None


def _triangle(quiver: Theory, data: Any, budget: Budget) -> str | None:
    require(quiver.size == 3)
    return (
        cyclic_triangle(quiver.matrix) and "an oriented triangle that every mutation keeps oriented"
    ) or None


def _connected_part(quiver: Theory) -> finite.Part:
    require(quiver.size > 2 and len(quiver.components()) == 1)
    return finite.parts(quiver)[0]


def _closed_surface(quiver: Theory, data: Any, budget: Budget) -> str | None:
    kind = _connected_part(quiver).kind
    if isinstance(kind, Surface) and kind.punctures == 1 and not kind.boundaries:
        return f"the quiver of a closed surface of genus {kind.genus} with one puncture"
    return (
        "a quiver of type X7" if isinstance(kind, Type) and (kind.letter, quiver.size) == ("X", 7) else None
    )


def _tiling(quiver: Theory, data: Any, budget: Budget) -> str | None:
    return "a phase of an isolated toric singularity" if toric.is_isolated_phase(quiver, data) else None


def _heavy_cycle(quiver: Theory, data: Any, budget: Budget) -> str | None:
    return "a subquiver with a multiple arrow out of every node" if (quiver.matrix > 1).any(1).all() else None


def _affords_degrees(quiver: Theory) -> bool:
    return not quiver.large and quiver.size * int(np.count_nonzero(quiver.matrix)) <= _DEGREE_WORK


def _degrees(quiver: Theory, data: Any, budget: Budget) -> str | None:
    require(_affords_degrees(quiver))
    fault = arrow_degrees(quiver)
    return f"a subquiver with {fault}" if isinstance(fault, str) else None


def fingerprint(quiver: Theory, points: range = range(2, 3)) -> list[Any] | str | None:
    """Return Alexander values that all members of a mutation-acyclic class share, or why this class is none."""
    degrees = arrow_degrees(quiver) if _affords_degrees(quiver) else None
    if not isinstance(degrees, dict):
        return degrees
    return alexander(quiver, degrees, points) if quiver.size <= _ALEXANDER_NODES else None


def _unsteady(quiver: Theory, data: Any, budget: Budget) -> str | None:
    values = fingerprint(quiver), fingerprint(member(quiver, data, budget))
    if not all(isinstance(value, list) for value in values) or values[0] == values[1]:
        return None
    return "a quiver whose Alexander polynomial changes under mutation"


def _no_coxeter_root(quiver: Theory, data: Any, budget: Budget) -> str | None:
    """The polynomial of a wild acyclic quiver is that of minus its Coxeter matrix, and has a root below -1."""
    points = range(2, quiver.size + 3)
    values = fingerprint(quiver, points)
    if not isinstance(values, list) or _connected_part(quiver).kind is not None:
        return None
    powers = fmpq_mat([[t**power for power in range(len(points))] for t in points])
    polynomial = fmpq_poly(powers.solve(fmpq_mat([[value] for value in values])).entries()).numer()
    for factor, _ in polynomial.factor()[1]:
        roots: Any = [] if factor.is_cyclotomic() else factor.complex_roots()
        if any(root.imag.contains(0) and not root.real > -1 for root, _ in roots):
            return None
    return "a quiver of infinite mutation type whose Alexander polynomial has no root below -1"


def _finite_class(quiver: Theory, data: Any, budget: Budget) -> str | None:
    part = _connected_part(quiver)
    if (
        part.kind is None
        or part.is_dynkin
        or (isinstance(part.kind, Type) and part.kind.twist == 1 and part.kind.letter != "X")
    ):
        return None
    return f"a quiver of the finite mutation type {part}, which is neither Dynkin nor affine"


def _cyclic_core(quiver: Theory, data: Any, budget: Budget) -> str | None:
    require(2 < quiver.size <= weak_forks.MOST_NODES)
    found = weak_forks.core(quiver, 0, budget.portion(number(data, 1 << 20)))
    if found is None or are_acyclic(found.exact_matrices(np.arange(len(found)))).any():
        return None
    return f"a quiver whose class lies behind weak forks, but for {len(found)} members with oriented cycles"


def _periodic(quiver: Theory, data: Any, budget: Budget) -> str | None:
    word, turns = fields(data, "word", "order")
    found = checked(quiver, numbers(word, quiver.size), budget)
    if found is None or _connected_part(quiver).is_dynkin:
        return None
    order = Twist(quiver, *found, budget).order(number(turns, 1 << 12), patient=True)
    return (order and f"a quiver of infinite type whose DT map has order {order}") or None


def _dynkin(quiver: Theory, data: Any, budget: Budget) -> str | None:
    return "of finite type" if all(part.is_dynkin for part in finite.parts(quiver)) else None


class Criterion(NamedTuple):
    """``check`` describes a full subquiver of a member, if that shows the class to lack each of ``rules_out``."""

    check: Callable[[Theory, Any, Budget], str | None]
    rules_out: tuple[str, ...]


_ALL = REDDENING, GREEN, ACYCLIC
CRITERIA = {
    "triangle": Criterion(_triangle, _ALL),
    "closed_surface": Criterion(_closed_surface, _ALL),
    "tiling": Criterion(_tiling, _ALL),
    "heavy_cycle": Criterion(_heavy_cycle, (GREEN,)),
    "degrees": Criterion(_degrees, (ACYCLIC,)),
    "unsteady": Criterion(_unsteady, (ACYCLIC,)),
    "coxeter_root": Criterion(_no_coxeter_root, (ACYCLIC,)),
    "finite_class": Criterion(_finite_class, (ACYCLIC,)),
    "cyclic_core": Criterion(_cyclic_core, (ACYCLIC,)),
    "periodic": Criterion(_periodic, (ACYCLIC,)),
    "dynkin": Criterion(_dynkin, (MULTIPLE,)),
}
