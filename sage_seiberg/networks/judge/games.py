"""The pairs on which the shipped judge learned: a random construction, and a tidy or another random one of its class.

Held out: valued types, plabic graphs, products of two types D or E, tilings, squids, and more than 130 nodes.
"""

from collections.abc import Callable
from contextlib import suppress
from itertools import count, repeat

import numpy as np

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.triangulations import surface
from sage_seiberg.catalogue.words import braid_moved, cartan_matrix, longest_word, word_quiver
from sage_seiberg.core.theory import Theory

SMALLEST, LARGEST = 60, 130  # nodes
Pair = tuple[Theory, Theory]


def _cartan(rng: np.random.Generator) -> np.ndarray:
    letter = "AADDE"[rng.integers(5)]
    return cartan_matrix(Type(letter, int(rng.integers(*{"A": (2, 17), "D": (4, 13), "E": (6, 9)}[letter]))))


def _longest(cartan: np.ndarray, random: bool, rng: np.random.Generator) -> list[int]:
    """Prefer the letters in a new order at each step, or else always in one."""
    orders = (rng.permutation(len(cartan)) + 1 for _ in count())
    fixed = next(orders) if rng.random() < 0.5 else np.arange(len(cartan)) + 1
    return longest_word(cartan, orders if random else repeat(fixed))


def _words(rng: np.random.Generator) -> Pair:
    cartan = _cartan(rng)
    first, second = (
        word_quiver(cartan, _longest(cartan, random, rng)) for random in (rng.random() < 0.3, True)
    )
    return first, second


def _double_words(rng: np.random.Generator) -> Pair:
    cartan = _cartan(rng)
    u, v, x, y = (np.array(_longest(cartan, random, rng)) for random in (False, False, True, True))
    shuffled, places = np.concatenate([-x, y]), rng.permutation(2 * len(x)).reshape(2, -1)
    shuffled[np.sort(places).ravel()] = shuffled.copy()
    return word_quiver(cartan, [*-u, *v]), word_quiver(cartan, shuffled.tolist())


def _braids(rng: np.random.Generator) -> Pair:
    """A power of a Coxeter element or a random braid, and the same after braid moves and rotations."""
    cartan, length = _cartan(rng), int(rng.integers(SMALLEST, LARGEST))
    letters = rng.permutation(len(cartan)) + 1
    rest = np.resize(letters, length) if rng.random() < 0.6 else rng.choice(letters, length)
    word = np.concatenate([letters, letters, rest]).tolist()
    return word_quiver(cartan, word), word_quiver(cartan, braid_moved(cartan, word, rng, True, 5))


def _surfaces(rng: np.random.Generator) -> Pair:
    genus, punctures, k = (int(rng.integers(*ends)) for ends in ((0, 8), (2, 6), (3, 5)))
    circles, frozen = rng.integers(1, 6, rng.integers(3)).tolist(), rng.random() < 0.3
    seeds = None if rng.random() < 0.5 else int(rng.integers(1 << 30)), int(rng.integers(1 << 30))
    first, second = (surface(genus, punctures, circles, k, frozen, seed) for seed in seeds)
    return first, second


_KINDS: tuple[Callable[[np.random.Generator], Pair], ...] = _words, _words, _double_words, _braids, _surfaces


def built_in_pair(rng: np.random.Generator) -> Pair:
    kind = _KINDS[rng.integers(len(_KINDS))]
    while True:
        with suppress(ValueError):  # too large, or no surface
            if SMALLEST <= (pair := kind(rng))[0].size <= LARGEST:
                return pair
