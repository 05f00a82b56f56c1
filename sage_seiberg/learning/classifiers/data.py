"""The data sets of arXiv:2006.10783: duality trees, pairs, and random matrices."""

from collections.abc import Iterable, Mapping
from random import Random
from typing import Any

import numpy as np

from sage_seiberg.catalogue.families import at_least
from sage_seiberg.core.theory import Theory
from sage_seiberg.learning.classifiers.inputs import as_examples, as_theory, encode_labels, generator, like
from sage_seiberg.proofs.finite import parts
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget

MAX_TREE = 500_000
_ATTEMPTS = 1000


def duality_tree(quiver: Any, max_depth: int | None = None, min_depth: int = 0) -> list[Any]:
    """
    Return the distinct labelled matrices from ``min_depth`` to ``max_depth`` moves away from ``quiver``.

    Without ``max_depth`` it returns the whole class. More than 500,000 matrices are refused. A quiver
    with ranks obeys the rank rule, which may forbid moves; the paper's trees have no ranks.

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import duality_tree
        sage: dP0 = SeibergQuiver.from_adjacency([[0, 3, 0], [0, 0, 3], [3, 0, 0]])
        sage: len(duality_tree(dP0, 7)), len(duality_tree(dP0, 8, min_depth=8))
        (382, 384)
    """
    min_depth = at_least(min_depth, 0, "min_depth")
    if max_depth is not None:
        max_depth = at_least(max_depth, min_depth, "max_depth")
    theory = as_theory(quiver)
    # Ranks or vector-like pairs can close a tree whose exchange matrix alone would not.
    if (
        max_depth is None
        and not (theory.ranked or theory.paired)
        and any(p.kind is None for p in parts(theory))
    ):
        raise ValueError("the class is infinite: give a max_depth")
    ball = Ball(theory, labelled=True)
    budget = Budget(max_states=MAX_TREE, timeout=None)
    ball.grow(max_depth, budget)
    if budget.spent:
        raise ValueError(f"the tree passes {MAX_TREE:,} matrices or the memory limit: lower max_depth")
    start = [0, *ball.layers][min(min_depth, len(ball.layers))]
    return [like(quiver, ball.store.theory(state)) for state in range(start, len(ball.store))]


def labelled_trees(
    classes: Mapping[Any, Any], max_depth: int | None = None, min_depth: int = 0
) -> tuple[list[Any], list[Any]]:
    """
    Return the :func:`duality_tree` of each quiver in ``{label: quiver}``, as quivers and their labels.

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import labelled_trees
        sage: quivers, labels = labelled_trees({t: SeibergQuiver([t, 4]) for t in "AD"})
        sage: labels.count("A"), labels.count("D")
        (144, 50)
    """
    trees = {label: duality_tree(quiver, max_depth, min_depth) for label, quiver in classes.items()}
    return [q for tree in trees.values() for q in tree], [label for label in trees for _ in trees[label]]


def balanced_pairs(
    quivers: Iterable[Any], labels: Iterable[Any], count: int, seed: int = 0, ordered: bool = False
) -> tuple[list[tuple[Any, Any]], list[int]]:
    """
    Return distinct pairs of quivers, and 1 for each pair of equal labels, else 0. Half are of each kind.

    There are ``count`` pairs (rounded down to even), or fewer if one kind runs out. With ``ordered``
    the smaller label always comes first. Naive Bayes needs that hint, which a real question lacks.

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import balanced_pairs, labelled_trees
        sage: quivers, labels = labelled_trees({t: SeibergQuiver([t, 4]) for t in "AD"})
        sage: pairs, same = balanced_pairs(quivers, labels, 100)
        sage: len(pairs), sum(same)
        (100, 50)
    """
    quivers = list(quivers)
    codes = encode_labels(labels, quivers)[1]
    rng = generator(seed)
    order = np.argsort(codes, kind="stable")
    # In that order, the partners of position p are p+1..end (same label) and end.. (another).
    after = np.arange(1, len(order) + 1)
    end = np.bincount(codes).cumsum()[codes[order]]
    kinds = [(end, len(order) - end), (after, end - after)]
    half = min(at_least(count, 2, "count") // 2, *(int(partners.sum()) for _, partners in kinds))
    if half == 0:
        raise ValueError("no two quivers have the same label")
    rows = []
    for same, (start, partners) in enumerate(kinds):
        total = partners.cumsum()
        drawn = rng.choice(total[-1], half, replace=False)
        first = total.searchsorted(drawn, side="right")
        second = start[first] + total[first] - 1 - drawn
        ends = order[np.column_stack([first, second])]
        swap = np.where(ordered and not same, False, rng.random(half) < 0.5)
        ends[swap] = ends[swap, ::-1]
        rows.append(np.column_stack([ends, np.full(half, same)]))
    table = rng.permutation(np.concatenate(rows))
    return [(quivers[a], quivers[b]) for a, b, _ in table], table[:, 2].tolist()


def _random_matrix(template: Theory, anomaly_free: bool, rng: Random) -> np.ndarray:
    """Return an antisymmetric matrix whose entries have the bit lengths of the template's."""
    size = template.size
    arrows = np.maximum(template.arrows, template.arrows.T).astype(object)
    lightest_last = np.argsort(-arrows.sum(0))
    arrows = arrows[np.ix_(lightest_last, lightest_last)]
    # An oriented triangle always has anomaly-free ranks. On more nodes the last cancels the anomalies.
    triangle = anomaly_free and size == 3
    free = np.triu_indices(size - 1 if anomaly_free and not triangle else size, 1)
    lengths = [int(entry).bit_length() for entry in arrows[free]]
    rng.shuffle(lengths)
    signs = [1, -1, 1] if triangle else rng.choices([1, -1], k=len(lengths))
    matrix = np.zeros((size, size), dtype=object)
    matrix[free] = [sign * rng.randrange(2**k // 2, 2**k) for sign, k in zip(signs, lengths, strict=True)]
    if triangle:
        matrix[free] = [entry or sign for entry, sign in zip(matrix[free], signs, strict=True)]
    elif anomaly_free:
        matrix[:, -1] = -(matrix - matrix.T).sum(1)
    order = rng.sample(range(size), size)
    return (matrix - matrix.T)[np.ix_(order, order)]


def random_quivers(quivers: Iterable[Any], anomaly_free: bool = False, seed: int = 0) -> list[Any]:
    """
    Return one random antisymmetric matrix for each of ``quivers``, with entries just as large.

    The results have no ranks, and none is isomorphic to a given quiver; with small entries one may
    still be dual to it. With ``anomaly_free``, each admits positive anomaly-free ranks.

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: from sage_seiberg.learning import random_quivers
        sage: Q = SeibergQuiver.from_adjacency([[0, 6, 0], [0, 0, 15], [87, 0, 0]])
        sage: R, = random_quivers([Q], anomaly_free=True)
        sage: sorted(x.nbits() for x in R.adjacency_matrix().list() if x)
        [3, 4, 7]
    """
    quivers = list(quivers)
    templates = [theory for (theory,) in as_examples(quivers, 1)]
    taken = {theory.with_ranks(None).key() for theory in templates}
    rng = Random(at_least(seed, 0, "seed"))  # NumPy's generator stops at 64 bits
    results = []
    for index, quiver in enumerate(quivers):
        # A small template may have no free neighbour of its size; then the next ones stand in.
        for attempt in range(_ATTEMPTS):
            template = templates[(index + attempt // 20) % len(templates)]
            theory = Theory.from_adjacency(
                np.maximum(_random_matrix(template, anomaly_free, rng), 0).tolist()
            )
            if theory.key() not in taken:
                break
        else:
            raise ValueError("the quivers are too small: every random matrix of their size is one of them")
        results.append(like(quiver, theory))
    return results
