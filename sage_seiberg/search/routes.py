"""Paths that need no search: straightening the branches of a thin quiver, and turning arrows at sinks and sources."""

from itertools import pairwise

import numpy as np

from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.core.jit import compiled
from sage_seiberg.core.rule import DONE, ceiling, dualize, neighbours, slope
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.budget import Budget

_THIN = 4  # in a triangulation, an arc has at most four neighbours
_MATCHINGS = 6


@compiled
def _pull_branch(a: np.ndarray, weights: np.ndarray, queue: np.ndarray, seen: np.ndarray, reach: int) -> int:
    """Dualize ``queue[0]``, then its unseen neighbours, and so on outwards, until there are fewer arrows.

    In a triangulation this flips one branch into a fan. Return the number of moves, or undo them and return 0.
    """
    near, limit = np.empty(len(a), np.int64), ceiling(len(a)) >> 8
    done, queued, gain = 0, 1, 0
    while done < min(queued, reach) and gain <= 0:
        k = queue[done]
        status, rise = slope(a, weights, k, False, limit, near)
        count = neighbours(a, k, near)
        if status != DONE or count > _THIN or abs(rise) > _THIN * weights[k]:
            break
        for p in range(count):
            if not seen[near[p]]:
                seen[near[p]], queue[queued] = True, near[p]
                queued += 1
        dualize(a, weights, k, False, False, limit, near)
        gain -= rise
        done += 1
    if gain > 0:
        return done
    for step in range(done - 1, -1, -1):
        dualize(a, weights, queue[step], False, False, limit, near)
    return 0


@compiled
def _straighten_once(a: np.ndarray, weights: np.ndarray, reach: int, queue: np.ndarray) -> int:
    size = len(a)
    near, seen = np.empty(size, np.int64), np.empty(size, np.bool_)
    for apex in range(size):
        count = neighbours(a, apex, near)
        for p in range(count if count <= _THIN else 0):
            for q in range(count):
                i, j = near[p], near[q]
                if a[apex, i] and a[i, j] and a[j, apex]:
                    seen.fill(False)
                    seen[apex] = seen[i] = seen[j] = True
                    queue[0] = apex
                    done = _pull_branch(a, weights, queue, seen, reach)
                    if done:
                        return done
    return 0


def straighten(theory: Theory, budget: Budget) -> list[int]:
    """Return a word that removes triangles from the thin parts of a quiver without ranks, short branches first.

    It takes any quiver of type A to a path, and any of affine type A to a cycle.
    """
    word: list[int] = []
    if theory.ranked or theory.paired or theory.matrix.max() > 1 << 16:
        return word
    a, queue, reach = theory.matrix.copy(), np.empty(theory.size, np.int64), 1
    while reach < 2 * theory.size and not budget.spent:
        done = _straighten_once(a, theory.weights, reach, queue)
        word += queue[:done].tolist()
        reach = max(1, reach // 2) if done else 2 * reach
        budget.charge(done, 1)
    return word


def underlying_graph(theory: Theory) -> Theory:
    return theory.sibling(theory.arrows + theory.arrows.T)


def _turns(source: np.ndarray, target: np.ndarray) -> np.ndarray | None:
    """Count how often each node must turn, as a source (or, if negative, as a sink), to orient the graph anew."""
    turned = np.sign(source) * (source != target)
    turns = np.zeros(len(source), np.int64)
    for tree in spanning_trees(source):
        for node, parent in tree.items():
            turns[node] = turns[parent] - turned[parent, node] + turned[node, parent]
        turns[list(tree)] -= np.sort(turns[list(tree)])[len(tree) // 2]
    tails, heads = source.nonzero()
    return turns if (turns[tails] - turns[heads] == turned[tails, heads]).all() else None


def _reflections(source: np.ndarray, turns: np.ndarray) -> list[int] | None:
    arrows, word = source != 0, []
    while turns.any():
        # No two nodes that are ready together are neighbours, so they commute.
        ready = np.flatnonzero((turns > 0) & ~arrows.any(0))
        if not len(ready):
            ready = np.flatnonzero((turns < 0) & ~arrows.any(1))
        if not len(ready):
            return None
        outgoing, incoming = arrows[ready], arrows[:, ready]
        arrows[ready], arrows[:, ready] = incoming.T, outgoing.T
        turns[ready] -= np.sign(turns[ready])
        word += ready.tolist()
    return word


def reorient(source: Theory, target: Theory, rng: np.random.Generator) -> list[int] | None:
    """Return moves at sinks and sources that turn one orientation of a graph into another, if it finds any.

    Two orientations of a tree are always joined so.
    """
    graph, words = underlying_graph(source), []
    for _ in range(_MATCHINGS):  # a shuffle brings up another of the graph's symmetries
        target = target.permuted(rng.permutation(target.size))
        image = graph.isomorphism(underlying_graph(target))
        if image is None:
            return None
        turns = _turns(source.arrows, target.permuted(image).arrows)
        if turns is not None:  # turning every node once changes nothing, so a frozen one can stay at 0
            words += [
                _reflections(source.arrows, turns - level) for level in {0, *turns[source.weights == 0]}
            ]
    found = [word for word in words if word is not None and source.weights[word].all()]
    return min(found, key=len, default=None)


def rename(theory: Theory, image: list[int]) -> list[int] | None:
    """Return a word that ends at ``theory`` itself, from the copy whose node i stands at ``image[i]``.

    Five alternating moves at the ends of a single arrow exchange their labels and change nothing else. So labels
    can travel along single arrows; if those do not reach, return ``None``.
    """
    weights, both = theory.weights, theory.arrows + theory.arrows.T
    single = (both == weights) & (weights == weights[:, None]) & (weights > 0)
    ancestors: dict[int, list[int]] = {}  # in a spanning forest, from the node itself to its root
    for tree in spanning_trees(single):
        for node, parent in tree.items():
            ancestors[node] = [node, *ancestors.get(parent, [])]
    label_at, word = np.argsort(image).tolist(), []
    for home in reversed(ancestors):  # always a leaf of what is left
        up, down = ancestors[label_at.index(home)], ancestors[home]
        shared = len(set(up) & set(down))
        if not shared:
            return None
        for here, there in pairwise(up[: len(up) - shared + 1] + down[: len(down) - shared][::-1]):
            word += [home, label_at[there]] * 2 + [home]
            label_at[here], label_at[there] = label_at[there], home
    return word
