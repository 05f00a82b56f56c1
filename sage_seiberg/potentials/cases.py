"""Deciding a pair in which one theory has a superpotential or symbolic ranks.

Words come from the engine on arrows, from the two lineages, from a construction or from a search with W. Each is
replayed with the superpotentials before it counts.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from sage_seiberg.core.lineage import joined
from sage_seiberg.core.model import Model, Unmatched, replay
from sage_seiberg.core.theory import Labelled
from sage_seiberg.methods.answers import Outcome, unknown
from sage_seiberg.methods.registry import pathfinder
from sage_seiberg.potentials.engine import FIRST_TRY, Verdict, first_try, holds, on_arrows
from sage_seiberg.potentials.explorer import MOST_FIELDS, Explorer
from sage_seiberg.potentials.routes import constructed, samples, through_seed
from sage_seiberg.potentials.theorems import Models, phase_with_arrows, prove
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.straightening import oriented_like

SMALL = 14  # below this many nodes, the engine and its invariants go first
_GEOMETRY = "toric diagram", "central charge", "index"
_SCALES = 2, 8, 64, 1024  # how far the large symbol lies above the rest, in each try
_UNMATCHED = (
    "a path joins their arrows and ranks, but no permutation and rescaling of the fields was found that matches "
    "the superpotentials, and other redefinitions are not tried"
)


class Case:
    """One question. ``tried`` is the engine's last answer, if it has given one."""

    def __init__(
        self,
        source: Model,
        target: Model,
        common: bool,
        options: dict[str, Any],
        tried: Verdict | None = None,
    ) -> None:
        self.source, self.target, self.common, self.options, self.tried = (
            source,
            target,
            common,
            options,
            tried,
        )
        limits = dict(options)
        self.method, self.shortest = limits.pop("method", "auto"), limits.pop("shortest", False)
        self.labelled, self.budget = Labelled.of(limits.pop("up_to_equivalence", True)), Budget(**limits)
        self.models = Models(source, target, self.budget, self.labelled)
        self.unmatched = False  # whether a word gave the arrows and ranks, but not the superpotential
        pathfinder(self.method)
        if tried:
            self.budget.charge(tried.outcome.explored, tried.outcome.expanded)

    def decide(self) -> Verdict:
        source, target = self.source, self.target
        if found := self.parted(["nodes", "rank lattice"]) or self.by_geometry() or self.parted(["no pairs"]):
            return found
        if self.models.symbolic:
            return self.parted(["invariant"]) or self.routed() or self.specialized()
        if source.exact and target.exact:
            if source.lineage is None or target.lineage is None:
                return on_arrows(source, target, self.common, self.options)
            return self.both_exact()
        if source.lineage is None:
            return self.turned_round()
        return (
            self.routed()
            or self.parted(["invariant"])
            or self.by_phases()
            or self.lifted()
            or self.searched()
        )

    def both_exact(self) -> Verdict:
        """A first try on the engine finds short paths; then comes a construction, and then all of the engine."""
        first = first_try(self.options)
        engine_first = self.tried is None and (self.source.theory.size < SMALL or first is self.options)
        if engine_first and (found := self.by_engine(first)):
            return found
        if self.method == "auto" and (found := self.routed()):
            return found
        joined_arrows = self.tried is not None and self.tried.outcome.word is not None
        if first is not self.options and not joined_arrows and (found := self.by_engine(self.options)):
            return found
        return self.tried if self.tried and self.tried.outcome.word is None else self.searched()

    def parted(self, theorems: Sequence[str], witness: Any = None) -> Verdict | None:
        proof, budget = prove(self.models, theorems, witness), self.budget
        if proof is None:
            return None
        stage = {"nodes": "nodes", "invariant": "quick proofs"}.get(proof.theorem, "superpotentials")
        outcome = Outcome(
            "not_dual", None, None, proof.reason, budget.explored, budget.expanded, stage, proof
        )
        return Verdict(outcome, self.source)

    def undecided(self, reason: str, final: bool = False) -> Verdict:
        return Verdict(unknown(reason, self.budget, final), self.source)

    def by_geometry(self) -> Verdict | None:
        tilings, small = self.models.tilings, self.source.theory.size < SMALL
        if tilings is None or tilings[0] is tilings[1] or oriented_like(*tilings):
            return None
        # An invariant of the arrows says more: it holds for every superpotential.
        found = self.parted(["invariant"] * small + [*_GEOMETRY] + ["no pairs"] + ["invariant"] * (not small))
        betas = " against ".join(str(toric.beta) for toric in tilings)
        return found or self.undecided(
            f"no square moves join these tilings, with the couplings beta = {betas}, but no theorem parts them",
            True,
        )

    def replayed(
        self, word: Sequence[int], stage: str | None, target_word: Sequence[int] = ()
    ) -> Verdict | None:
        """Return "dual" if the words really end at one theory. This is the only source of that answer here."""
        try:
            image = replay(self.source, word, self.target, self.labelled, target_word)
        except ValueError as error:
            self.unmatched |= isinstance(error, Unmatched)
            return None
        what = "with the superpotential" if self.source.lineage else "with symbolic ranks"
        reason = f"a path of {len(word)} move{'s' * (len(word) != 1)} was replayed {what}"
        if target_word:
            reason = (
                f"words of {len(word)} and {len(target_word)} moves were replayed to a common dual, {what}"
            )
        outcome = Outcome(
            "dual", list(word), image, reason, self.budget.explored, self.budget.expanded, stage
        )
        return Verdict(outcome, self.source, target_word)

    def met(self, word: Sequence[int], target_word: Sequence[int], stage: str) -> Verdict | None:
        """Make one path of two words that end at one theory; if it cannot be undone, accept the common dual."""
        found = self.replayed(word, stage, target_word)
        if found is None or not target_word:
            return found
        back = map((found.outcome.relabeling or []).index, reversed(target_word))
        return self.replayed(joined(word, back), stage) or (found if self.common else None)

    def engine(self, source: Model, target: Model, options: dict[str, Any]) -> Verdict:
        """Run the engine in the time that is left."""
        found = on_arrows(source, target, self.common, options | {"timeout": self.budget.seconds_left})
        self.budget.charge(found.outcome.explored, found.outcome.expanded)
        if found.outcome.status == "unknown" and self.budget.late:
            return self.undecided(self.budget.shortfall())
        return found

    def by_engine(self, options: dict[str, Any]) -> Verdict | None:
        self.tried = self.engine(self.source, self.target, options)
        return self.tried if holds(self.tried, self.target) else None

    def routed(self) -> Verdict | None:
        """Return a path that needs no search: by square moves, or through the seed that the two share."""
        if self.shortest or self.source.lineage is None or self.target.lineage is None:
            return None
        if (same := self.replayed([], "superpotentials")) is not None:
            return same
        words = {"square moves": constructed, "lineage": through_seed}
        found = [(word, stage) for stage, route in words.items() if (word := route(self.models)) is not None]
        paths = (self.replayed(word, stage) for word, stage in sorted(found, key=lambda route: len(route[0])))
        return next(filter(None, paths), None)

    def by_phases(self) -> Verdict | None:
        """Look for a bare target among the toric phases."""
        if self.target.lineage is not None or self.shortest:
            return None
        word = phase_with_arrows(self.source, self.target, self.budget.portion(20 * FIRST_TRY))
        if isinstance(word, list):
            return self.replayed(word, "toric phases")
        return self.parted(["own toric phases"], 0) if word else None

    def lifted(self) -> Verdict | None:
        """Search on the arrows, and replay with the superpotential."""
        options = self.options | {
            "shortest": False,
            "max_states": min(max(self.budget.left, 0), 10 * FIRST_TRY),
        }
        for source, target in self._shadows():
            found = self.engine(
                source, target, options | {"method": self.method if self.models.by_rule else "descent"}
            )
            outcome = found.outcome
            if outcome.status == "not_dual" and self.models.by_rule and source.theory.ranked:
                return found._replace(source=self.source)
            word = None if self.shortest else outcome.word
            if word is not None and (path := self.replayed(word, outcome.stage, found.target_word)):
                return path
        return None

    def _shadows(self) -> Iterator[tuple[Model, Model]]:
        """Yield the bare quivers. Pairs and adjoints upset the ranks, but not the net numbers of arrows."""
        first, second = self.source.theory, self.target.theory
        if not (first.paired or second.paired or any(self.source.adjoints + self.target.adjoints)):
            yield Model(first), Model(second)
        if not self.models.by_rule:
            yield (
                Model(first.without_pairs().with_ranks(None)),
                Model(second.without_pairs().with_ranks(None)),
            )

    def searched(self) -> Verdict:
        """Search with the superpotential, from both ends if both have one."""
        budget, labelled = self.budget, self.labelled
        sides = [Explorer(model, budget, labelled, self.shortest) for model in (self.source, self.target)]
        moving = [0] if self.target.lineage is None else [0, 1]
        side, doubt = 0, False
        state: int | None = 0
        while True:
            if state is not None:
                model, other = sides[side].models[state], sides[1 - side]
                for twin in other.index.get(model.key(labelled), ()):
                    words = [sides[side].words[state], other.words[twin]][:: -1 if side else 1]
                    if found := self.met(words[0], words[1], "search with W"):
                        return self._least(found, doubt or any(explorer.skipped for explorer in sides))
                    # Two tilings that do not match are different; other superpotentials may yet be the same.
                    doubt |= not all(m.exact or m.potential.consistent for m in (model, other.models[twin]))
            for ended in [i for i in moving if sides[i].ended]:
                moving.remove(ended)
                if not (sides[ended].skipped or self.unmatched) and (
                    found := self.parted(["own class"], ended)
                ):
                    return found
            if not moving or budget.spent:
                break
            # In a breadth-first search a side finishes its level, so that the first meeting is a nearest one.
            side = min(moving, key=lambda i: (sides[i].level if self.shortest else 0, len(sides[i].models)))
            state = sides[side].step()
        if self.unmatched:
            return self.undecided(_UNMATCHED)
        if budget.spent:
            return self.undecided(budget.shortfall())
        if any(explorer.skipped for explorer in sides):
            return self.undecided(
                f"all further duals have over {MOST_FIELDS} fields, or an endless superpotential"
            )
        return self.undecided("there is no forward path, but with anomalous ranks duality is directed", True)

    def _least(self, found: Verdict, doubt: bool) -> Verdict:
        if not self.shortest:
            return found
        if doubt:
            return self.undecided(
                "they are dual, by a path that shortest=False returns, but a shorter one may exist"
            )
        return found._replace(
            outcome=found.outcome._replace(reason=f"{found.outcome.reason}, and none is shorter")
        )

    def turned_round(self) -> Verdict:
        """Only the theory moves. Where it reaches the bare source, the source gets its W, and walks back."""
        found = Case(self.target, self.source, False, self.options).decide()
        word, image, proof = found.outcome.word, found.outcome.relabeling, found.outcome.proof
        if word is None or image is None:
            sided = proof is not None and proof.theorem.startswith("own ")
            again = proof and (self.parted([proof.theorem], 1) if sided else self.parted([proof.theorem]))
            return again or self.undecided(found.outcome.reason, found.outcome.final)
        bare, self.source = (
            self.source,
            self.target.dualize(word).permuted(sorted(range(len(image)), key=image.__getitem__)),
        )
        self.budget.charge(found.outcome.explored, found.outcome.expanded)
        back = self.replayed([image[node] for node in reversed(word)], found.outcome.stage)
        if back is None and self.common:
            back = self.replayed([], found.outcome.stage, word)
        self.source = bare
        return back or self.undecided(
            "the theory reaches the bare quiver, but with anomalous ranks there is no way back"
        )

    def specialized(self) -> Verdict:
        """Search with numbers for the symbols, and replay with the symbols."""
        for source, target in samples(self.source, self.target, _SCALES, self.budget.seed):
            options = self.options | {"timeout": self.budget.seconds_left / 2}
            found = Case(source, target, self.common, options).decide()
            self.budget.charge(found.outcome.explored, found.outcome.expanded)
            if found.outcome.word is not None:
                self.source = self.source._replace(lineage=found.source.lineage)
                if path := self.replayed(
                    joined(found.outcome.word, ()), found.outcome.stage, found.target_word
                ):
                    return path
                self.source = self.models.source
            if self.budget.spent:
                return self.undecided(self.budget.shortfall())
        return self.undecided("no path that was found with numbers for the symbols holds with the symbols")
