"""Mutation loops: paths from a theory to itself that move the seed."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from sage_seiberg.core.replay import replay
from sage_seiberg.core.store import FORBIDDEN
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.tilings import cycles
from sage_seiberg.proofs.dossier import lowered
from sage_seiberg.proofs.twist import Twist
from sage_seiberg.proofs.witness import Unfounded
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.green import transport
from sage_seiberg.search.maximal_green import shortened
from sage_seiberg.search.reddening import mutable_quiver, reddening
from sage_seiberg.search.shorten import cancel_repeats

_STATES = 30_000  # times the nodes, in the ball that is searched
_GENERIC = 1 << 12  # the largest entry of the random row that tells seeds apart


class Loop(NamedTuple):
    """After ``word``, node i of the theory stands where node ``image[i]`` stood."""

    word: list[int]
    image: list[int]


def check_seeded(theory: Theory) -> None:
    if theory.paired:
        raise ValueError("a quiver with vector-like pairs has no seeds, and so no mutation loops")


def _closing_words(theory: Theory, budget: Budget, labelled: int) -> Iterator[list[int]]:
    """Yield words that may lead back to the theory: where two words meet in a ball, and a reddening sequence."""
    ball = Ball(theory, labelled, links=True).grow(
        budget=budget.portion(_STATES // theory.size + theory.size)
    )
    store, links = ball.store, ball.links()
    for state, k in np.argwhere(links != FORBIDDEN).tolist():
        there, back = [*store.word(state), k], store.word(child := int(links[state, k]))
        if there != back and not (theory.reversible and there[-2:] == [k, k]):
            image = store.theory(child).isomorphism(store.theory(state).dualize([k]), labelled) or []
            yield there + [image[m] for m in reversed(back)]
    gauge, quiver = theory.gauge, mutable_quiver(theory)
    if found := reddening(quiver, budget, rounds=2):
        yield [gauge[k] for k in shortened(quiver, found, budget).word]


def find_loops(theory: Theory, budget: Budget, most: int, labelled: int = False) -> list[Loop]:
    """Return up to ``most`` replayed loops, shortest first. They lead to different seeds, and none undoes another."""
    check_seeded(theory)
    if not theory.has_gauge:
        return []
    low, descent = lowered(theory, budget) if theory.reversible else (theory, [])
    quiver, place = mutable_quiver(low), {node: position for position, node in enumerate(low.gauge)}
    row = np.random.default_rng(budget.seed).integers(1, _GENERIC, (1, quiver.size))

    def seed(word: Sequence[int]) -> tuple[int, ...] | None:
        end = transport(quiver, [place[k] for k in word], row, budget)
        return end and tuple(sorted(end.rows[0].tolist()))

    seen, loops = {seed([]), None}, list[Loop]()
    for word in _closing_words(low, budget, labelled):
        if budget.late or len(loops) > most:
            break
        if (reached := seed(word)) not in seen:
            with suppress(ValueError):  # ranks or frozen nodes need not come back
                image = replay(low, word, low, labelled)
                back = np.argsort(image)[descent[::-1]].tolist()
                whole = cancel_repeats(descent + word + back) if theory.reversible else word
                loops.append(Loop(whole, replay(theory, whole, theory, labelled, relabeling=image)))
                seen |= {reached, seed([image[k] for k in reversed(word)])}
    return sorted(loops, key=lambda loop: len(loop.word))[:most]


def loop_order(theory: Theory, loop: Loop, budget: Budget) -> float | None:
    """Return how many turns bring the seed and its labels back: a number, infinity, or ``None`` if not found."""
    gauge, frozen = theory.gauge, theory.frozen
    word, image = [gauge.index(k) for k in loop.word], [gauge.index(loop.image[k]) for k in gauge]
    try:
        order = Twist(mutable_quiver(theory), word, np.argsort(image).tolist(), budget).whole_order()
    except Unfounded:
        return None
    if order == math.inf:
        return order
    return math.lcm(int(order), *map(len, cycles([frozen.index(loop.image[k]) for k in frozen])[0]))
