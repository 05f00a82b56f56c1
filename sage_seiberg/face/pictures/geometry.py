"""Points as complex numbers, and the ways in which straight edges between them get in each other's way."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]


def on_circle(size: int) -> Points:
    """Return the corners of a regular polygon, clockwise from the top."""
    first = np.pi / 2 + (np.pi / size if size and size % 2 == 0 else 0)
    return np.exp(1j * (first - 2 * np.pi * np.arange(size) / max(size, 1)))


def points(pairs: Iterable[tuple[float, float]]) -> Points:
    """Return pairs ``(x, y)`` as points."""
    return np.array([complex(float(x), float(y)) for x, y in pairs])


def closest(places: Points) -> float:
    """Return the least distance between two of several points."""
    distances = np.abs(places[:, None] - places)
    np.fill_diagonal(distances, np.inf)
    return float(distances.min())


def distance_to(point: np.ndarray, start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """Return the distance from a point to a segment. The arguments broadcast."""
    span, offset = end - start, point - start
    along = (offset * span.conj()).real / (np.abs(span) ** 2 + 1e-12)
    distances: np.ndarray = np.abs(offset - along.clip(0, 1) * span)
    return distances


def cross(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> np.ndarray:
    """Return whether the segments ab and cd cross away from their ends. The arguments broadcast."""

    def parts(p: np.ndarray, q: np.ndarray, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        along = (q - p).conj()
        return np.asarray(((x - p) * along).imag * ((y - p) * along).imag < -1e-9)

    return np.asarray(parts(a, b, c, d) & parts(c, d, a, b))


def passing(places: Points, tails: np.ndarray, heads: np.ndarray, reach: float) -> np.ndarray:
    """Return, for each edge and node, whether the edge comes within ``reach`` of the node without ending there."""
    near = distance_to(places, places[tails, None], places[heads, None]) < reach
    near[np.arange(len(tails)), tails] = near[np.arange(len(tails)), heads] = False
    return near
