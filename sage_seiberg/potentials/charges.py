"""R-charges and the central charge a at large N, by a-maximization. C^3 has a = N^2 / 4."""

from collections.abc import Sequence
from math import gcd

import numpy as np

from sage_seiberg.core import polygons
from sage_seiberg.core.model import Model
from sage_seiberg.core.potential import Potential
from sage_seiberg.core.tilings import Tiling, cycles
from sage_seiberg.potentials.explorer import tiling_of, with_unit_ranks
from sage_seiberg.search.budget import Budget

TOLERANCE = 1e-7  # far above the error of these floats, which is about 1e-13
MOST_FIELDS = 1000  # of a theory that is no tiling
_STEPS, _STARTS = 60, 40
_DIGITS = 13


def _corner_charges(tiling: Tiling) -> np.ndarray:
    """Return the charge of the corner after each side.

    The maximum of a is the minimum of a convex volume over the points of the polygon, where each corner's charge
    is its share of the volume (Martelli, Sparks and Yau; Butti and Zaffaroni).
    """
    geometry = tiling.consistent_geometry()
    rounded = polygons.rounded(polygons.from_sides(geometry.sides, geometry.counts))
    corners, sides = (
        np.array(rounded, float),
        np.array([side for side, _ in polygons.sides_of(rounded)], float),
    )
    normals, point = sides @ [[0, 1], [-1, 0]], corners.mean(0)
    angles = (normals * np.roll(sides, -1, 0)).sum(1)

    def shares(point: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        depths = ((point - corners) * normals).sum(1)
        return angles / (depths * np.roll(depths, -1)), depths

    for _ in range(_STEPS):
        share, depths = shares(point)
        u = normals / depths[:, None]
        v = np.roll(u, -1, 0)
        step = np.linalg.solve(sum((w.T * share) @ w for w in (u, v, u + v)), share @ (u + v))
        point = point + step / max(1, 2 * np.abs(u @ step).max())  # at most halfway to a side
        if np.abs(step).max() < 10.0**-_DIGITS:
            break
    if not np.abs(step).max() < TOLERANCE / 1000:  # a proof rests on these charges
        raise ValueError("a-maximization did not converge on this toric diagram")
    share = shares(point)[0]
    return 2 * share / share.sum()


def toric_charges(tiling: Tiling) -> np.ndarray:
    return tiling.matchings() @ _corner_charges(tiling)


def toric_a(tiling: Tiling) -> float:
    return round(9 / 32 * (tiling.size + float(((toric_charges(tiling) - 1) ** 3).sum())), _DIGITS - 1)


def zigzag_charges(tiling: Tiling) -> list[float]:
    """Return the charges c of the zig-zags, sorted. The large-N index is a product over 1 / (1 - t^c)."""
    deficits = 1 - toric_charges(tiling)
    deficits += deficits[tiling.white]
    return sorted(float(deficits[path].sum()) for path in cycles([tiling.black[e] for e in tiling.white])[0])


def _maximum(
    potential: Potential, ranks: Sequence[int], gauge: Sequence[int]
) -> tuple[float, np.ndarray] | None:
    """Return the local maximum of a over the charges of the fields as they are written, if one is found."""
    if len(potential.ends) > MOST_FIELDS:
        raise ValueError(f"a-maximization takes a tiling, or at most {MOST_FIELDS} fields")
    from scipy.linalg import null_space

    number, sizes = {field: i for i, field in enumerate(potential.ends)}, np.array(ranks, float)
    tails, heads = np.array(list(potential.ends.values()), int).reshape(-1, 2).T
    # The unknowns are R - 1. Each term has R = 2, and each gauge node has no anomaly.
    rows = [np.bincount([number[f] for f in word], minlength=len(number)) for word in potential.terms]
    values = [2.0 - len(word) for word in potential.terms] + [-2.0] * len(gauge)
    rows += [((tails == k) * sizes[heads] + (heads == k) * sizes[tails]) / sizes[k] for k in gauge]
    system, weights = np.array(rows, float).reshape(len(values), len(number)), sizes[tails] * sizes[heads]
    base = np.linalg.lstsq(system, values + system.sum(1) / 3, rcond=None)[0] - 1 / 3
    if np.abs(system @ base - values).max(initial=0) > TOLERANCE:
        raise ValueError("this theory has no anomaly-free R-symmetry under which W has charge 2")
    free, rng = null_space(system), np.random.default_rng(0)
    for start in range(_STARTS):
        x = base + free @ rng.normal(0, start / _STARTS, free.shape[1])
        for _ in range(_STEPS):
            curvature = 2 * (free.T * weights * x) @ free
            step = (
                free
                @ np.linalg.lstsq(curvature, free.T @ (weights * x**2) - free.T @ weights / 3, rcond=None)[0]
            )
            x = x - step
            if not 10.0**-_DIGITS < np.abs(step).max(initial=0) < 100:
                break
        if np.abs(step).max(initial=0) < TOLERANCE and (np.linalg.eigvalsh(curvature) < 0).all():
            vectors = (sizes[list(gauge)] ** 2).sum()
            return 3 / 32 * (2 * vectors + weights @ (3 * x**3 - x)), x + 1
    return None


def maximized(model: Model) -> tuple[float, dict[int, float]]:
    """Return a / N^2 and the charge of each field. For a toric theory, N is the rank of its tilings' nodes."""
    potential, frozen = model.potential, model.theory.has_frozen
    if (toric := potential.consistent) and not frozen:
        charges = toric_charges(toric.tiling).round(_DIGITS - 1).tolist()
        return toric_a(toric.tiling), dict(zip(toric.fields, charges, strict=True))
    if not frozen:  # fractional branes do not count at large N
        model = with_unit_ranks(model, Budget()) or model
    ranks = model.theory.ranks
    if ranks is None or any(model.theory.anomalies()):
        raise ValueError("a-maximization needs a toric theory, or numerical ranks without anomalies")
    factor = gcd(*ranks)
    found = _maximum(potential, [rank // factor for rank in ranks], model.theory.gauge)
    toric = None if frozen else tiling_of(model, Budget())
    if found is None or (toric and abs(found[0] - toric_a(toric.tiling)) > TOLERANCE * potential.size):
        raise ValueError("a has no local maximum among the symmetries that rescale these fields")
    charges = found[1].round(_DIGITS - 2).tolist()
    return round(float(found[0]), _DIGITS - 2), dict(zip(potential.ends, charges, strict=True))


def central_charge(model: Model) -> float:
    """Return a / N^2. A dual of a tiling needs no fields, and so may be of any depth."""
    toric = None if model.theory.has_frozen else tiling_of(model, Budget())
    return toric_a(toric.tiling) if toric else maximized(model)[0]
