"""The duals of a model, each with its superpotential. It is a thousand times slower than the engine on arrows."""

from collections import defaultdict
from collections.abc import Hashable
from heapq import heappop, heappush
from math import inf
from typing import Any

from sage_seiberg.core.model import Model
from sage_seiberg.core.potential import TooMuchWork, Toric
from sage_seiberg.core.theory import ForbiddenMove
from sage_seiberg.search.budget import Budget

MOST_FIELDS = 20_000  # a search makes no larger superpotential, so that it can keep to its timeout
_BYTES_A_FIELD = 500
_DETOURS = 30  # duals that are no simpler, which the way down to a tiling may try


class Explorer:
    """States are numbered as they are found: the nearest first if ``breadth``, and otherwise the least ranks first.

    ``first_skipped`` is the least number of moves to a dual that was too large to make.
    """

    def __init__(self, root: Model, budget: Budget, labelled: int = False, breadth: bool = False) -> None:
        self.budget, self.labelled, self.breadth = budget, labelled, breadth
        self.models: list[Model] = []
        self.parents: list[int] = []
        self.words: list[list[int]] = []
        self.index: dict[Hashable, list[int]] = defaultdict(list)
        self.first_skipped, self._fields, self._reversible = inf, 0, root.reversible
        self._waiting: list[tuple[Any, int, int]] = []
        self._add(root, -1, [])

    @property
    def ended(self) -> bool:
        return not self._waiting

    @property
    def skipped(self) -> bool:
        return self.first_skipped < inf

    @property
    def level(self) -> Any:
        """The depth, or else the rank sum, of the next dual."""
        return self._waiting[0][0]

    def find(self, model: Model) -> int | None:
        states = self.index.get(model.key(self.labelled), ())
        return next((s for s in states if model.isomorphism(self.models[s], self.labelled) is not None), None)

    def step(self) -> int | None:
        """Make one move, and return its state if that is new."""
        _, parent, node = heappop(self._waiting)
        try:
            child = self.models[parent].dualize([node])
        except ForbiddenMove:
            return None
        except TooMuchWork:
            self.first_skipped = min(self.first_skipped, len(self.words[parent]) + 1)
            return None
        if self.find(child) is not None:
            return None
        self._add(child, parent, [*self.words[parent], node])
        return len(self.models) - 1

    def _add(self, model: Model, parent: int, word: list[int]) -> None:
        state, arrows, adjoints = len(self.models), model.theory.arrows, model.adjoints
        self.models.append(model)
        self.parents.append(parent)
        self.words.append(word)
        self.index[model.key(self.labelled)].append(state)
        fields = 0 if model.exact else int(arrows.sum())
        self._fields += fields + arrows.size // 32
        self.budget.charge(1, 1, self._fields * _BYTES_A_FIELD)
        ranks = model.theory.ranks or [form[0] for form in (model.linear.forms if model.linear else ())]
        total = sum(ranks)
        for node in model.theory.gauge:
            into, out = arrows[:, node].tolist(), arrows[node].tolist()
            if adjoints[node] or (self._reversible and word[-1:] == [node]):
                continue
            if fields and fields + sum(into) * sum(out) > MOST_FIELDS:
                self.first_skipped = min(self.first_skipped, len(word) + 1)
            elif self.breadth:
                heappush(self._waiting, (len(word) + 1, state, node))
            else:
                flavours = sum(count * rank for count, rank in zip(into, ranks, strict=True))
                heappush(self._waiting, (total + flavours - 2 * ranks[node], state, node))


def way_to_tiling(model: Model, budget: Budget) -> list[int] | None:
    """Return moves to a dual that is a consistent tiling: those back to the seed, or else downhill."""
    lineage = model.lineage
    if lineage is None:
        return None
    if lineage.seed.consistent:
        return [] if not model.exact and lineage.potential.consistent else lineage.way_back
    if model.exact:
        return None
    if lineage.potential.toric:
        return [] if lineage.potential.consistent else None
    explorer, detours, least = Explorer(model, budget.portion()), 0, None
    while not explorer.ended and detours < _DETOURS and not budget.late:
        detours, least = (
            (0, explorer.level) if least is None or explorer.level < least else (detours + 1, least)
        )
        state = explorer.step()
        if state is not None and explorer.models[state].potential.consistent:
            return explorer.words[state]
    return None


def with_unit_ranks(model: Model, budget: Budget) -> Model | None:
    """Return the model with the ranks that are all 1 in its tilings, if it has any."""
    lineage = model.lineage
    if lineage is not None and lineage.seed.consistent:
        return Model.from_potential(lineage.seed).dualize(lineage.word).permuted(lineage.order)
    word = way_to_tiling(model, budget)
    if word is None:
        return None
    unit = model.dualize(word).with_ranks([1] * model.theory.size).dualize(word[::-1])
    return model.with_ranks(unit.ranks)


def tiling_of(model: Model, budget: Budget) -> Toric | None:
    """Return a consistent tiling that is dual to the superpotential, with its nodes in any order."""
    if model.lineage is not None and model.lineage.seed.consistent:
        return model.lineage.seed.consistent
    word = way_to_tiling(model, budget)
    return None if word is None else model.dualize(word).potential.consistent
