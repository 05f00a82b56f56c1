"""A theory with all that is known of it: arrows, ranks, and perhaps a superpotential and symbolic ranks."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from sage_seiberg.core import matrices, redefinitions
from sage_seiberg.core import replay as bare
from sage_seiberg.core.lineage import Lineage, same_theory
from sage_seiberg.core.linear import Form, Linear, conditions, is_symbolic
from sage_seiberg.core.potential import Draft, Potential, TooMuchWork, check_field_count
from sage_seiberg.core.theory import ForbiddenMove, Labelled, Theory

_MOST_STEPS, _MOST_TRIES = 100, 400  # dualities, in matching two superpotentials lower down
_NOT_POSITIVE = "its new rank would not be positive"


class Unmatched(ValueError):
    """A path gives the target's arrows and ranks, but is not shown to give its superpotential."""


def _with_diagonal(arrows: np.ndarray, diagonal: Sequence[int] | int, weights: np.ndarray) -> Theory:
    values = np.array(diagonal, object)
    matrix = arrows.astype(object if arrows.dtype.hasobject or np.max(values) >= 2**62 else np.int64)
    np.fill_diagonal(matrix, values)
    return Theory(matrix, weights)


class Model(NamedTuple):
    """``theory`` holds the arrows that are no adjoints, and the ranks unless they are symbolic.

    A model with no ``lineage`` is *bare*. An *exact* one moves by rule (2.3): it is bare, or the rule is a theorem.
    """

    theory: Theory
    lineage: Lineage | None = None
    linear: Linear | None = None

    @staticmethod
    def of(entry: Any) -> Model:
        """Return the model in a file's entry."""
        return Model(entry.theory, entry.lineage, entry.linear)

    @staticmethod
    def from_potential(potential: Potential, ranks: Any = None, frozen: Iterable[int] = ()) -> Model:
        matrices.check_size(potential.size)
        theory = _with_diagonal(potential.counts, 1, matrices.gauge_mask(frozen, potential.size))
        model = Model(theory, Lineage(potential))
        return model if ranks is None else model.with_ranks(ranks)

    @property
    def exact(self) -> bool:
        return self.lineage is None or self.lineage.seed.exact

    @property
    def plain(self) -> bool:
        """Whether ``theory`` is all there is."""
        return self.lineage is None and self.linear is None

    @property
    def potential(self) -> Potential:
        if self.lineage is None:
            raise ValueError(
                "this is a bare quiver, with no superpotential; see SeibergQuiver.from_superpotential"
            )
        check_field_count(int(self.theory.arrows.sum()))
        return self.lineage.potential

    @property
    def adjoints(self) -> list[int]:
        if self.lineage is None or self.lineage.seed.exact:
            return [0] * self.theory.size
        counts: list[int] = self.lineage.potential.counts.diagonal().tolist()
        return counts

    @property
    def ranks(self) -> Sequence[Any] | None:
        """The ranks, as integers or as text."""
        return self.theory.ranks if self.linear is None else self.linear.texts()

    @property
    def reversible(self) -> bool:
        """Whether every move, here and in every dual, is its own inverse."""
        if self.lineage is None and self.theory.paired:
            return False
        return not any(map(any, self.anomalies()))

    def anomalies(self) -> list[list[int]]:
        """Return the anomalies as forms, which for numerical ranks have only a constant."""
        theory = self.theory
        if self.linear is None:
            return [[value] for value in theory.anomalies()] if theory.ranked else []
        flows = (theory.matrix - theory.matrix.T).astype(object) @ np.array(self.linear.forms, object)
        forms: list[list[int]] = (flows * (theory.weights > 0)[:, None]).tolist()
        return forms

    def without_superpotential(self) -> Model:
        if any(self.adjoints):
            raise ValueError("this theory has adjoints, which a bare quiver cannot hold")
        return Model(self.theory, None, self.linear)

    def with_ranks(self, ranks: Iterable[Any] | None) -> Model:
        """Return the same fields with other ranks. With none, it is the bare quiver."""
        theory = self.theory
        if ranks is None:
            return Model(self.without_superpotential().theory.with_ranks(None))
        values = list(ranks)
        if not any(map(is_symbolic, values)):
            return Model(theory.with_ranks(values), self.lineage)
        linear = Linear.of(values)
        numerical = theory.with_ranks([1] * len(values) if linear.symbols else linear.at([]))
        if not linear.symbols:
            return Model(numerical, self.lineage)
        return Model(theory.sibling(numerical.arrows), self.lineage, linear)

    def permuted(self, order: Sequence[int]) -> Model:
        lineage, linear = self.lineage, self.linear
        return Model(
            self.theory.permuted(order),
            lineage and lineage.permuted(order),
            linear and linear.permuted(order),
        )

    def opposite(self) -> Model:
        return Model(self.theory.opposite(), self.lineage and self.lineage.opposite(), self.linear)

    def dualize(self, word: Sequence[int]) -> Model:
        """Return the model after these moves. Only massive pairs go, if the superpotential is known."""
        theory, lineage, linear = self
        if not len(word):
            return self
        if lineage is not None and not lineage.seed.exact:
            return self._with_fields(lineage, word)
        if linear is None:
            return Model(theory.dualize(word), lineage and lineage.after(word))
        for step, node in enumerate(word):
            matrices.node_index(node, theory.size)
            form = linear.dual_form(node, enumerate(theory.matrix[:, node].tolist()))
            # Any ranks that allow the move give its arrows, with the mesons between frozen nodes.
            ranks = [1 + (other != node) for other in range(theory.size)]
            try:
                theory = theory.sibling(theory.with_ranks(ranks).dualize([node]).arrows)
            except ForbiddenMove as error:
                raise ForbiddenMove(step, node, error.cause) from None
            if not linear.allows(form):
                raise ForbiddenMove(step, node, _NOT_POSITIVE)
            linear = linear.replaced(node, form)
        return Model(theory, lineage and lineage.after(word), linear)

    def _with_fields(self, lineage: Lineage, word: Sequence[int]) -> Model:
        theory, linear, draft = self.theory, self.linear, Draft(lineage.potential)
        ranks = list(theory.ranks or [0] * theory.size)
        for step, node in enumerate(word):
            if not theory.weights[matrices.node_index(node, theory.size)]:
                raise ForbiddenMove(step, node, "it is frozen")
            if draft.has_adjoint(node):
                raise ForbiddenMove(step, node, "it has an adjoint field")
            tails = draft.into[node].values()
            if linear is None:
                ranks[node] = sum(map(ranks.__getitem__, tails)) - ranks[node]
                allowed = ranks[node] > 0
            else:
                form = linear.dual_form(node, Counter(tails).items())
                allowed, linear = linear.allows(form), linear.replaced(node, form)
            if not allowed:
                raise ForbiddenMove(step, node, _NOT_POSITIVE)
            try:
                draft.dualize(node)
            except TooMuchWork as error:
                raise TooMuchWork(f"step {step + 1}: {error}") from None
        potential = draft.finished()
        return Model(
            _with_diagonal(potential.counts, ranks, theory.weights), lineage.after(word, potential), linear
        )

    def conditions(self, word: Sequence[int]) -> list[Form]:
        """Return forms that must be positive for the symbolic ranks to stay so along ``word``."""
        models = accumulate(word if self.linear else (), lambda model, k: model.dualize([k]), initial=self)
        return conditions(form for model in models if model.linear for form in model.linear.forms)

    def kinds(self, labelled: int = False) -> list[Hashable]:
        """Return for each node all that a relabelling must keep."""
        theory = self.theory
        colours = range(theory.size) if labelled == Labelled.ALL else theory.colours(labelled).tolist()
        ranks = self.linear.over(sorted(self.linear.symbols)).texts() if self.linear else theory.ranks
        return list(zip(colours, theory.weights.tolist(), self.adjoints, ranks or colours, strict=True))

    def outline(self, labelled: int = False) -> tuple[Theory, Hashable]:
        """Return the arrows with each node's kind numbered on the diagonal, and the list of the kinds."""
        if self.linear is None and not any(self.adjoints):
            return self.theory, None
        kinds: list[Any] = self.kinds(labelled)
        number = {kind: i for i, kind in enumerate(sorted(set(kinds)), 1)}
        return _with_diagonal(self.theory.matrix, [number[k] for k in kinds], self.theory.weights), tuple(
            number
        )

    def key(self, labelled: int = False) -> Hashable:
        """Return a value that is equal exactly for the same arrows, adjoints and ranks."""
        theory, kinds = self.outline(labelled)
        return theory.key(labelled), kinds

    def canonical_order(self) -> list[int]:
        """Return an order of the nodes that gives the canonical arrows. A tiling chooses among those that do."""
        outline, kinds = self.outline()[0], list[Any](self.kinds())
        toric = None if self.exact else self.potential.consistent
        if toric is None:
            return outline.canonical_order()
        first = min(toric.tiling.canonical_orders(), key=lambda order: [kinds[node] for node in order])
        return [first[place] for place in outline.permuted(first).canonical_order()]

    def downhill(self) -> list[tuple[int, Model]]:
        """Return moves that lower the ranks, each with its result, as far as the first tiling."""
        steps, model = list[tuple[int, Model]](), self
        while len(steps) < _MOST_STEPS and not model.potential.toric:
            linear, theory = model.linear, model.theory
            ranks = np.array([form[0] for form in linear.forms] if linear else theory.ranks, object)
            changes = ranks @ theory.arrows - 2 * ranks
            change, node = min(
                ((changes[k], k) for k in theory.gauge if not model.adjoints[k]), default=(0, 0)
            )
            if change >= 0 or change + ranks[node] <= 0:
                break
            model = model.dualize([node])
            steps.append((node, model))
        return steps

    def redefinition(self, other: Model, labelled: int = False) -> redefinitions.Redefinition | None:
        return redefinitions.find(
            self.potential, other.potential, self.kinds(labelled), other.kinds(labelled)
        )

    def isomorphism(self, other: Model, labelled: int = False) -> list[int] | None:
        """Return the node of ``other`` for each of ours. Where both have a superpotential, it must go along."""
        (ours, our_kinds), (theirs, their_kinds) = self.outline(labelled), other.outline(labelled)
        comparable = (ours.kinds, ours.ranked, our_kinds) == (theirs.kinds, theirs.ranked, their_kinds)
        image = ours.isomorphism(theirs, labelled) if comparable else None
        first, second = self.lineage, other.lineage
        if image is None or first is None or second is None:
            return image
        if first.seed.exact and second.seed.exact and same_theory(first, (), second, image):
            return image
        if first.seed is second.seed and first.word == second.word:
            image, kinds = list(map(second.order.index, first.order)), other.kinds(labelled)
            if self.kinds(labelled) == [kinds[node] for node in image]:
                return image
        try:
            found = self.redefinition(other, labelled) or _lower_down(self, other, labelled)
        except TooMuchWork, ForbiddenMove:
            return None
        return found and found.nodes


def _lower_down(first: Model, second: Model, labelled: int) -> redefinitions.Redefinition | None:
    """Match two superpotentials after the same dualities, which each undoes by making them again.

    Two ways to one phase often end in different bases of the fields, but in a tiling the basis is forced.
    """
    steps, tries = first.downhill(), _MOST_TRIES
    ours, theirs = first.kinds(labelled), second.kinds(labelled)
    word, waiting = [node for node, _ in steps], [([], second)] if steps else list[tuple[list[int], Model]]()

    def marked(kinds: list[Hashable], moves: list[int]) -> list[Hashable]:
        return [(kind, moves.index(node) if node in moves else -1) for node, kind in enumerate(kinds)]

    while waiting and (tries := tries - 1):
        moves, model = waiting.pop()
        if moves:
            model = model.dualize(moves[-1:])
            if model.key(labelled) != steps[len(moves) - 1][1].key(labelled):
                continue
        if len(moves) < len(word):
            wanted = marked(ours, word[: len(moves)])[word[len(moves)]]
            nodes = [node for node, kind in enumerate(marked(theirs, moves)) if kind == wanted]
            waiting += [([*moves, node], model) for node in nodes if _like(model, node, steps[len(moves)])]
        elif found := redefinitions.find(
            steps[-1][1].potential, model.potential, marked(ours, word), marked(theirs, moves)
        ):
            return found
    return None


def _like(model: Model, node: int, step: tuple[int, Model]) -> bool:
    """Whether a move at this node can give the same as the step, which has reversed the arrows at its node."""
    ours, theirs = model.theory.arrows[:, node], step[1].theory.arrows[step[0]]
    return not model.adjoints[node] and sorted(ours.tolist()) == sorted(theirs.tolist())


def replay(
    source: Model,
    word: Sequence[int],
    target: Model,
    labelled: int = False,
    target_word: Sequence[int] = (),
    relabeling: Sequence[int] | None = None,
) -> list[int]:
    """Do as :func:`sage_seiberg.core.replay.replay`, with the superpotentials and the symbolic ranks."""
    if source.plain and target.plain:
        return bare.replay(source.theory, word, target.theory, labelled, target_word, relabeling)
    if (source.lineage is None and word and not target.exact) or (
        target.lineage is None and target_word and not source.exact
    ):
        raise ValueError("between a theory and a bare quiver, only the theory may move")
    end, goal = source.dualize(word), target.dualize(target_word)
    if relabeling is not None:
        goal, labelled = goal.permuted(relabeling), True
    image = end.isomorphism(goal, labelled)
    if image is not None:
        return image if relabeling is None else list(relabeling)
    if end.key(labelled) == goal.key(labelled):
        raise Unmatched(
            "the path ends at the target's arrows and ranks, but no permutation and rescaling of the fields "
            "was found that gives its superpotential"
        )
    raise ValueError("the path does not end at the target")
