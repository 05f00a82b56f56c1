"""Parting two theories by their frozen rows, when the quiver on the gauge nodes has no reddening sequence."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from flint import fmpz_mat

from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.criteria import REDDENING
from sage_seiberg.proofs.donaldson_thomas import obstruction_of
from sage_seiberg.proofs.dossier import Pair
from sage_seiberg.proofs.effort import Effort
from sage_seiberg.proofs.invariants import show, signed
from sage_seiberg.proofs.lattice import gcd
from sage_seiberg.proofs.obstructions import describe
from sage_seiberg.proofs.witness import fields, number


def _rows(theory: Theory) -> np.ndarray:
    return signed(theory)[np.ix_(theory.frozen, theory.gauge)].astype(object)


def _reddens(start: np.ndarray, end: np.ndarray) -> bool:
    """Whether a word that takes these rows to those would be a reddening sequence, here or of the opposite."""
    return any(
        (sign * start >= 0).all() and start.any(0).all() and (sign * end <= 0).all() for sign in (1, -1)
    )


def _would_redden(pair: Pair) -> bool:
    ours, theirs = _rows(pair.source), _rows(pair.target)
    return _reddens(ours, theirs) or _reddens(theirs, ours)


def _products(theory: Theory, quiver: Theory) -> tuple[int, ...] | None:
    """Return each frozen row times the least positive vector of the kernel, if the kernel is a line with one."""
    basis, dimension = fmpz_mat(quiver.exchange).nullspace()
    vector = np.array([int(row[0]) for row in basis.tolist()], object)
    if dimension != 1 or not ((vector > 0).all() or (vector < 0).all()):
        return None
    return tuple(sorted(_rows(theory) @ (abs(vector) // gcd(*vector))))


def witnesses(pair: Pair, effort: Effort) -> Iterator[Any]:
    lows = pair.plain(effort) if pair.source.has_frozen else None
    hopeful = lows and (_would_redden(pair) or (lows[0].theory.matrix.sum(1) > 1).all())
    if lows and hopeful and (proof := obstruction_of(lows[0])):
        yield {"side": 0, "obstruction": proof.witness}


def check(pair: Pair, witness: Any) -> str | None:
    side, proof = fields(witness, "side", "obstruction")
    quivers = pair.quivers
    found = pair.source.has_frozen and describe(quivers[number(side, 2)], REDDENING, proof, pair.budget)
    if not found:
        return None
    if _would_redden(pair):
        return f"a path between these framings would be a reddening sequence, but the quiver {found}"
    if proof["criterion"] not in ("triangle", "closed_surface") or len(proof["nodes"]) < quivers[0].size:
        return None
    # In these classes the kernel is a line, and its positive vector stays positive. So no move changes a product.
    ours, theirs = map(_products, (pair.source, pair.target), quivers, strict=True)
    if ours is None or theirs is None or ours == theirs:
        return None
    return (
        f"the quiver {found}, and so keeps the products of the frozen rows with its kernel: "
        f"{show(ours)} against {show(theirs)}"
    )
