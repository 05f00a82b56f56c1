"""Pairs of theories from one seed's duality tree, with their distances and best first moves (section 3)."""

import numpy as np
from scipy.sparse import csr_array

from sage_seiberg.core.jit import compiled
from sage_seiberg.core.store import MOVE, PARENT, Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget

MAX_STATES = 2_000_000
SPLITS = "train", "validation", "test"
_TENTHS = np.array([0] * 8 + [1, 2], np.int8)
_PILOT = 48  # sources that estimate how many pairs lie at each distance
_TARGETS = 6  # drawn for each source and distance, on average

Graph = tuple[np.ndarray, np.ndarray]  # compressed rows: where each state's edges start, and their ends


@compiled
def _spread(
    graph: Graph, source: int, children: np.ndarray, reach: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Breadth-first search: the states in order, and each one's distance and best first moves, as bits.

    ``children`` has the state that each move of the source leads to, or a negative number.
    """
    starts, ends = graph
    size = len(starts) - 1
    order, distance, first = np.empty(size, np.int32), np.full(size, -1, np.int8), np.zeros(size, np.int32)
    for move, child in enumerate(children):
        if child >= 0 and child != source:
            first[child] |= 1 << move
    order[0], distance[source], head, tail = source, 0, 0, 1
    while head < tail and distance[order[head]] < reach:
        state = order[head]
        for edge in range(starts[state], starts[state + 1]):
            end = ends[edge]
            if distance[end] < 0:
                order[tail], distance[end] = end, distance[state] + 1
                tail += 1
            if distance[end] > distance[state]:
                first[end] |= first[state]
        head += 1
    return order[:tail], distance, first


def _layers(graph: Graph, links: np.ndarray, source: int, reach: int) -> tuple[np.ndarray, ...]:
    """The results of ``_spread``, after the place in its order where each distance from 1 starts."""
    order, distance, first = _spread(graph, source, links[source], reach)
    return np.searchsorted(distance[order], np.arange(1, reach + 2, dtype=np.int8)), order, distance, first


def _graph(size: int, tails: np.ndarray, heads: np.ndarray) -> Graph:
    matrix = csr_array((np.ones(len(tails), bool), (tails, heads)), shape=(size, size))
    return matrix.indptr.astype(np.int32), matrix.indices.astype(np.int32)


def _scramble(x: np.ndarray) -> np.ndarray:
    """The finalizer of SplitMix64. It defines the splits, so changing it changes every test set."""
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9
    x = (x ^ x >> 27) * 0x94D049BB133111EB
    return x ^ x >> 31


def _splits(store: Store, ends: np.ndarray) -> np.ndarray:
    """Each pair's split, from a hash that ignores its order, its labels and its ranks."""
    states, places = np.unique(ends, return_inverse=True)
    hashes = []
    for part in np.array_split(states, len(states) // 4096 + 1):
        arrows = _scramble(store.matrices(part).view(np.uint64) * ~np.eye(store.size, dtype=bool))
        nodes = _scramble(arrows.sum(1) + 3 * arrows.sum(2))
        hashes.append(_scramble(_scramble(nodes + (arrows * nodes[:, None]).sum(2)).sum(1)))
    return _TENTHS[_scramble(np.concatenate(hashes)[places].sum(1)) % 10]


def _words(store: Store, states: np.ndarray, depth: int) -> np.ndarray:
    """The moves from the seed to each state, padded in front with -1."""
    words = np.empty((*states.shape, depth), np.int8)
    for step in reversed(range(depth)):
        words[..., step] = np.where(states > 0, store.rows[states, MOVE], -1)
        states = np.maximum(store.rows[states, PARENT], 0)
    return words


def _nearer(links: np.ndarray, distance: np.ndarray, states: np.ndarray) -> np.ndarray:
    """For each state, which moves lower its distance."""
    return (links[states] >= 0) & (distance[links[states]] == distance[states, None] - 1)


def _slide(
    links: np.ndarray, distance: np.ndarray, states: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Move each state to a random place on a shortest path to the source, short of the source itself."""
    stops = rng.integers(1, distance[states] + 1)
    while (moving := distance[states] > stops).any():
        nearer = _nearer(links, distance, states)
        states = np.where(moving, links[states, (nearer * (1 + rng.random(nearer.shape))).argmax(1)], states)
    return states


def draw(
    seed: Theory, depth: int, pairs: int, along_paths: bool, rng: np.random.Generator
) -> dict[str, np.ndarray]:
    """Up to ``pairs`` pairs at each distance, uniform among those within ``depth`` moves of the seed.

    As in the paper, distances are measured inside that ball, and the source is the nearer to the seed.
    Where moves are not reversible, a pair is a source and what it reaches, and has no backward moves.
    """
    ball = Ball(seed, labelled=True, links=True)
    budget = Budget(max_states=MAX_STATES, timeout=None)
    ball.grow(depth, budget)
    if budget.spent:
        raise ValueError(f"over {MAX_STATES:,} theories lie within {depth} moves of a seed; lower the depth")
    store, links, reach = ball.store, ball.links(), 2 * depth
    if seed.reversible:  # the outermost layer was not expanded
        tails, moves = np.nonzero(links >= 0)
        links[links[tails, moves], moves] = tails
    tails, moves = np.nonzero(links >= 0)
    heads = links[tails, moves]
    graph = _graph(len(store), tails, heads)
    classes = Store([seed])
    class_of = np.array([classes.add(store.theory(state), -1, -1, 0) for state in range(len(store))])
    quotient = _graph(len(classes), class_of[tails], class_of[heads])
    class_links = np.where(links >= 0, class_of[links], links).astype(np.int32)
    bits = (1 << np.arange(seed.size)) * seed.reversible

    sources = rng.permutation(np.union1d(tails, [0]))[: max(_PILOT, pairs // _TARGETS)]
    typical = np.mean([np.diff(_layers(graph, links, source, reach)[0]) for source in sources[:_PILOT]], 0)
    chances = np.minimum(1, 1.3 * pairs / np.maximum(typical * len(sources), 1))
    found = []
    for source in sources:
        starts, order, distance, first = _layers(graph, links, source, reach)
        sizes = np.diff(starts)
        layers = zip(starts, sizes, rng.binomial(sizes, chances), strict=False)
        targets = order[np.concatenate([at + rng.choice(size, k, replace=False) for at, size, k in layers])]
        if along_paths and seed.reversible:
            targets = _slide(links, distance, targets, rng)
        _, class_distance, class_first = _spread(quotient, class_of[source], class_links[source], reach)
        ends, children = class_of[targets], class_links[targets]
        class_back = (children >= 0) & (class_distance[children] == class_distance[ends, None] - 1)
        columns = [np.full(len(targets), source), targets]
        columns += [first[targets], _nearer(links, distance, targets) @ bits, distance[targets]]
        columns += [
            class_first[ends],
            (class_back & (class_distance[children] >= 0)) @ bits,
            class_distance[ends],
        ]
        found.append(np.column_stack(columns))
    table = np.concatenate(found)
    if seed.reversible:
        table = np.where(table[:, :1] > table[:, 1:2], table[:, [1, 0, 3, 2, 4, 6, 5, 7]], table)
    table = rng.permutation(table[np.unique(table[:, 0] * len(store) + table[:, 1], return_index=True)[1]])
    table = np.concatenate([table[table[:, 4] == d][:pairs] for d in range(1, reach + 1)])
    return {
        "words": _words(store, table[:, :2], depth),
        "moves": table[:, 2:4].astype(np.int32),
        "distance": table[:, 4].astype(np.int8),
        "moves_up_to_relabelling": table[:, 5:7].astype(np.int32),
        "distance_up_to_relabelling": table[:, 7].astype(np.int8),
        "split": _splits(store, table[:, :2]),
    }
