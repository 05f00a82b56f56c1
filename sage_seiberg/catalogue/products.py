"""Quivers made from other quivers: square and triangle products, and framings.

The products are those of Keller, arXiv:1001.1531. Node (i, j) has the number ``i * second.size + j``.
"""

import numpy as np

from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.core.matrices import MAX_SYMMETRIZER, check_size
from sage_seiberg.core.theory import Theory


def _is_acyclic(arrows: np.ndarray) -> bool:
    present = arrows != 0
    while len(inner := np.flatnonzero(present.any(0))) < len(present):
        present = present[np.ix_(inner, inner)]
    return not len(present)


def _check_factors(first: Theory, second: Theory) -> None:
    check_size(first.size * second.size)
    if first.has_frozen or second.has_frozen:
        raise ValueError("a factor of a product cannot have frozen nodes; take its mutable_part()")
    if not (_is_acyclic(first.arrows) and _is_acyclic(second.arrows)):
        raise ValueError("a factor of a product cannot have an oriented cycle")
    if first.kinds[-1] * second.kinds[-1] > MAX_SYMMETRIZER:
        raise ValueError(f"the symmetrizer has an entry above the limit of {MAX_SYMMETRIZER}")


def _sum_of_products(first: Theory, second: Theory, terms: list[tuple[np.ndarray, np.ndarray]]) -> Theory:
    kind = np.int64 if max(int(part.max()) for term in terms for part in term) < 1 << 30 else object
    arrows = sum(np.kron(left.astype(kind), right.astype(kind)) for left, right in terms)
    return Theory(np.asarray(arrows), np.kron(first.weights, second.weights))


def triangle_product(first: Theory, second: Theory) -> Theory:
    """Return the tensor product of two acyclic quivers, with a diagonal back across each square."""
    _check_factors(first, second)
    a, b = first.arrows, second.arrows
    terms = [(a, np.diag(second.weights)), (np.diag(first.weights), b), (a.T, b.T)]
    return _sum_of_products(first, second, terms)


def alternating(theory: Theory) -> tuple[np.ndarray, np.ndarray]:
    """Return arrows that make each node a source or a sink, and the mask of the sources.

    Only trees are turned round, because all their orientations are dual.
    """
    arrows = theory.arrows
    sources = ~(arrows != 0).any(0)
    for tree in spanning_trees(arrows):
        nodes = list(tree)
        if not arrows[np.ix_([node for node in nodes if not sources[node]], nodes)].any():
            continue
        if np.count_nonzero(arrows[nodes]) >= len(nodes):
            raise ValueError("a factor of a square product must be a tree, or have only sources and sinks")
        for node, parent in tree.items():
            sources[node] = node == parent or not sources[parent]
    return (arrows + arrows.T) * sources[:, None], sources


def square_product(first: Theory, second: Theory) -> Theory:
    """Return the product of two alternating quivers in which each square is an oriented cycle."""
    _check_factors(first, second)
    (a, ours), (b, theirs) = alternating(first), alternating(second)
    terms = [
        (a, np.diag(second.weights * ~theirs)),
        (a.T, np.diag(second.weights * theirs)),
        (np.diag(first.weights * ours), b),
        (np.diag(first.weights * ~ours), b.T),
    ]
    return _sum_of_products(first, second, terms)


def framed(theory: Theory, sign: int = 1) -> Theory:
    """Add a frozen node for each gauge node, so that ``sign`` times the identity ends the exchange matrix.

    The new nodes come last, and the ranks are dropped.
    """
    gauge = np.flatnonzero(theory.weights)
    check_size(theory.size + len(gauge))
    arrows = np.zeros((theory.size + len(gauge),) * 2, theory.matrix.dtype)
    arrows[: theory.size, : theory.size] = theory.with_ranks(None).matrix
    (arrows if sign > 0 else arrows.T)[theory.size + np.arange(len(gauge)), gauge] = 1
    return Theory(arrows, np.concatenate([theory.weights, np.zeros_like(gauge)]))


def mutable_part(theory: Theory) -> Theory:
    """Return the quiver on the gauge nodes. It keeps the ranks only if nothing is removed."""
    if not theory.has_gauge:
        raise ValueError("every node is frozen, so the mutable part has no nodes")
    if not theory.has_frozen:
        return theory
    part = theory.permuted(theory.gauge).with_ranks(None)
    if not part.valued:
        return part
    divisors = np.ones(part.size, np.int64)  # the symmetrizer is the least one on each component
    for nodes in part.components():
        divisors[nodes] = np.gcd.reduce(part.weights[nodes])
    return Theory(part.matrix // divisors.astype(part.matrix.dtype)[:, None], part.weights // divisors)
