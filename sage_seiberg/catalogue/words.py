"""The quivers of reduced words, double reduced words and positive braids.

Each simple root has a row, which the letters of that root cut into pieces. The pieces are the nodes, and the
first and last of each row are frozen. A letter joins the two pieces that it parts, and joins both by half an
arrow to the rows next to its own; the halves add up (Fock and Goncharov, arXiv:math/0508408).
"""

from collections.abc import Iterable, Sequence

import numpy as np

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.core.integers import brief, integer
from sage_seiberg.core.matrices import check_size, integer_matrix, symmetrizer
from sage_seiberg.core.theory import Theory


def cartan_matrix(kind: Type) -> np.ndarray:
    """Return the Cartan matrix of the diagram of ``kind``. Finite types are numbered as by Bourbaki and Sage."""
    quiver = kind.quiver()
    cartan = 2 * np.eye(quiver.size, dtype=np.int64) - abs(np.array(quiver.exchange))
    if kind.letter == "E" and kind.twist is None:
        order = [0, quiver.size - 1, *range(1, quiver.size - 1)]
        return cartan[np.ix_(order, order)]
    return cartan.T if kind == Type("G", 2) else cartan


def _checked(rows: Iterable[Iterable[int]]) -> np.ndarray:
    cartan = integer_matrix(rows)
    if (
        cartan.shape[0] != cartan.shape[1]
        or (cartan.diagonal() != 2).any()
        or (cartan > 0).sum() > len(cartan)
    ):
        raise ValueError("a Cartan matrix is square, with 2 on its diagonal and no positive entry elsewhere")
    try:
        symmetrizer(np.triu(cartan, 1) - np.tril(cartan, -1))
    except ValueError:
        raise ValueError("the Cartan matrix is not symmetrizable") from None
    return cartan


def word_quiver(cartan: Iterable[Iterable[int]], word: Sequence[int], frozen: bool = False) -> Theory:
    """Return the quiver of ``word``, whose letters are 1 to the rank, negative in the first word of a double word.

    The mutable nodes come first, in the order in which they begin. Then come the frozen nodes at the left end of
    each row, and those at the right end. A row without letters has a single frozen node.
    """
    cartan = _checked(cartan)
    rank, letters = len(cartan), [integer(letter, "each letter") for letter in word]
    for letter in letters:
        if not 1 <= abs(letter) <= rank:
            raise ValueError(f"the letters are 1 to {rank} and their negatives, not {brief(letter)}")
    last = {abs(letter) - 1: rank + place for place, letter in enumerate(letters)}
    gauge = sorted(set(range(rank, rank + len(letters))) - set(last.values()))
    if not gauge:
        raise ValueError("no letter occurs twice, so the quiver has no mutable node")
    kept = [*gauge, *range(rank), *(last[row] for row in sorted(last))] if frozen else gauge
    check_size(len(kept))
    doubled = np.zeros((rank + len(letters),) * 2, cartan.dtype)
    current = np.arange(rank)
    for right, letter in enumerate(letters, rank):
        row, sign = abs(letter) - 1, 1 if letter > 0 else -1
        left, current[row] = int(current[row]), right
        beside = np.flatnonzero(cartan[row] < 0)
        doubled[left, right], doubled[right, left] = 2 * sign, -2 * sign
        for node, way in ((right, sign), (left, -sign)):
            doubled[node, current[beside]] -= way * cartan[row, beside]
            doubled[current[beside], node] += way * cartan[beside, row]
    return Theory.from_exchange(doubled[np.ix_(kept, gauge)] // 2)


def longest_word(cartan: np.ndarray, preferences: Iterable[Iterable[int]]) -> list[int]:
    """Return a reduced word of the longest element of a finite Weyl group.

    Each letter is the first of the next preference that makes the word longer, if any does.
    """
    weight, word = np.ones(len(cartan), np.int64), []
    for preference in preferences:
        if (weight < 0).all():
            break
        for letter in preference:
            if weight[letter - 1] > 0:
                weight = weight - weight[letter - 1] * cartan[:, letter - 1]
                word.append(int(letter))
                break
    return word


def braid_moved(
    cartan: np.ndarray, word: Sequence[int], rng: np.random.Generator, rotate: bool, sweeps: int = 20
) -> list[int]:
    """Return a positive word after many random braid moves and, with ``rotate``, cyclic shifts."""
    word, orders = list(word), {0: 2, 1: 3, 2: 4, 3: 6}
    products = (cartan * cartan.T).tolist()
    for place in rng.integers(len(word) - 1, size=sweeps * len(word) ** 2).tolist():
        i, j = word[place : place + 2]
        order = orders.get(products[i - 1][j - 1])
        if order and word[place : place + order] == ([i, j] * 3)[:order]:
            word[place : place + order] = ([j, i] * 3)[:order]
        if rotate and place == 0:
            word.append(word.pop(0))
    return word
