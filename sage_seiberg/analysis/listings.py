"""A duality class in order of distance: on the engine where rule (2.3) is exact, and otherwise field by field."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from sage_seiberg.core.model import Model
from sage_seiberg.core.potential import TooMuchWork
from sage_seiberg.core.store import PARENT
from sage_seiberg.core.theory import ForbiddenMove
from sage_seiberg.potentials.explorer import MOST_FIELDS, Explorer
from sage_seiberg.search.ball import Ball, chunk_size, expand
from sage_seiberg.search.budget import Budget

Edge = tuple[int, int, int]  # a member, a node, and the member that its duality gives


class ArrowListing:
    """``layers[d]`` is the number of members within ``d`` moves."""

    def __init__(self, root: Model, labelled: int) -> None:
        self._root, self._labelled, self._ball = root, labelled, Ball(root.theory, labelled)

    def __len__(self) -> int:
        return len(self._ball.store)

    @property
    def layers(self) -> list[int]:
        return self._ball.layers

    @property
    def complete(self) -> bool:
        return self._ball.complete

    def grow(self, depth: int | None, budget: Budget) -> None:
        self._ball.grow(depth, budget)

    def member(self, state: int) -> Model:
        if self._root.lineage is None:
            return Model(self._ball.store.theory(state))
        return self._root.dualize(self.word(state))

    def word(self, state: int) -> list[int]:
        return self._ball.store.word(state)

    def parents(self) -> list[int]:
        parents: list[int] = self._ball.store.rows[: len(self), PARENT].tolist()
        return parents

    def find(self, model: Model) -> int | None:
        state = self._ball.store.find(model.theory)
        if state is None or model.plain or self.member(state).isomorphism(model, self._labelled) is not None:
            return state
        return None

    def edges(self, size: int, budget: Budget) -> Iterator[Edge]:
        store = self._ball.store
        for start in range(0, size, step := chunk_size(store)):
            if budget.spent:
                return
            children = expand(store, np.arange(start, min(start + step, size)), budget, False)
            rows, nodes = np.nonzero((children >= 0) & (children < size))
            yield from zip(
                (start + rows).tolist(), nodes.tolist(), children[rows, nodes].tolist(), strict=True
            )


class FieldListing:
    """The same, with each superpotential written out. Those that no rescaling matches are listed apart."""

    def __init__(self, root: Model, labelled: int) -> None:
        self._explorer = Explorer(root, Budget(timeout=None), labelled, breadth=True)
        self.find, self.member = self._explorer.find, self._explorer.models.__getitem__
        self.word, self.parents = self._explorer.words.__getitem__, self._explorer.parents.copy

    def __len__(self) -> int:
        return len(self._explorer.models)

    @property
    def layers(self) -> list[int]:
        words = self._explorer.words
        done = len(words[-1]) + 1 if self._explorer.ended else self._explorer.level
        return [bisect_right(words, depth, key=len) for depth in range(done)]

    @property
    def complete(self) -> bool:
        return self._explorer.ended and not self._explorer.skipped

    def grow(self, depth: int | None, budget: Budget) -> None:
        explorer = self._explorer
        explorer.budget = budget
        while not budget.spent:
            level = min(explorer.first_skipped, np.inf if explorer.ended else explorer.level)
            if level == np.inf or (depth is not None and level > depth):
                return
            if level == explorer.first_skipped:
                raise TooMuchWork(
                    f"a dual {level} moves away has over {MOST_FIELDS} fields, or an endless superpotential: "
                    "give a smaller depth"
                )
            explorer.step()

    def edges(self, size: int, budget: Budget) -> Iterator[Edge]:
        for state in range(size):
            for node in self.member(state).theory.gauge:
                if budget.spent:
                    return
                with suppress(ForbiddenMove, TooMuchWork):
                    child = self.find(self.member(state).dualize([node]))
                    if child is not None and child < size:
                        yield state, node, child


def listing(root: Model, labelled: int) -> ArrowListing | FieldListing:
    return (ArrowListing if root.exact and root.linear is None else FieldListing)(root, labelled)
