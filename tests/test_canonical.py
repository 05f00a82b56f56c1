"""The canonical form depends on no labels, whichever route computes it."""

import itertools

import networkx as nx
import numpy as np
import pytest
from scipy.linalg import block_diag

from sage_seiberg.catalogue.names import named
from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory


def cycle(size, arrows=1):
    return arrows * np.roll(np.eye(size, dtype=int), 1, 1)


def projective_plane(p):
    """An arrow from each point of the plane over F_p to each line through it."""
    points = np.array([v for v in itertools.product(range(p), repeat=3) if next(filter(None, v), 0) == 1])
    incident = (points @ points.T % p == 0).astype(int)
    return np.block([[0 * incident, incident], [0 * incident, 0 * incident]])


def shuffled(theory, rng):
    return theory.permuted(rng.permutation(theory.size))


def regular(rng, size):
    """A quiver in which refinement alone can tell few nodes apart."""
    a = sum(
        rng.integers(1, 3) * np.eye(size, dtype=int)[rng.permutation(size)] for _ in range(rng.integers(1, 3))
    )
    np.fill_diagonal(a, 0)
    return a


def look_alikes(times):
    return block_diag(*[named(name).arrows for name in ("Markov", "F0", "Q14")] * times)


def ring_of_hubs(hubs, part):
    """A cycle, each of whose nodes has an arrow to all of its own copy of ``part``."""
    spoked = block_diag([[0]], part)
    spoked[0, 1:] = 1
    a = block_diag(*[spoked] * hubs)
    a[:: len(spoked), :: len(spoked)] = cycle(hubs)
    return a


SYMMETRIC = {
    "sum of 24": lambda: look_alikes(8),
    "sums on a ring": lambda: ring_of_hubs(3, look_alikes(6)),
    "long ring": lambda: ring_of_hubs(30, look_alikes(1)),
    "plane over F13": lambda: projective_plane(13),
    "plane over F3": lambda: projective_plane(3),
    "256 arrows": lambda: block_diag(*[[[0, 1], [0, 0]]] * 256),
    "two long cycles": lambda: block_diag(cycle(255), cycle(257)),
    "short cycles": lambda: block_diag(*(cycle(size, 2) for size in (3, 3, 4, 5, 6, 6))),
}


@pytest.mark.parametrize("case", SYMMETRIC)
def test_a_very_symmetric_quiver_has_one_form(case):
    rng = np.random.default_rng(0)
    theory = Theory.from_adjacency(SYMMETRIC[case]())
    other = shuffled(theory, rng)
    assert other.canonical() == theory.canonical() == shuffled(theory, rng).canonical()
    assert other.permuted(theory.isomorphism(other)) == theory
    assert Store([theory, other]).joined_word() == []


def test_forms_are_equal_just_for_isomorphic_quivers():
    rng = np.random.default_rng(1)
    forms = {}
    for _ in range(400):
        parts = [regular(rng, rng.integers(3, 7)) for _ in range(rng.integers(1, 4))]
        a = block_diag(*(part for part in parts for _ in range(rng.integers(1, 4))))
        ranks = [None, [2] * len(a), 1 + (rng.random(len(a)) < 0.1)][rng.integers(3)]
        theory = Theory.from_adjacency(a, ranks, np.flatnonzero(rng.random(len(a)) < 0.03))
        form = theory.canonical()
        assert all(shuffled(theory, rng).canonical() == form for _ in range(4))
        assert list(form.frozen) == list(range(len(form.gauge), form.size))
        if theory.size < 7 and not theory.frozen:
            forms[form] = nx.DiGraph(theory.matrix)
    for ours, theirs in itertools.combinations(forms.values(), 2):
        assert not nx.is_isomorphic(ours, theirs, edge_match=dict.__eq__)
