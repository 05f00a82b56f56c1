"""The theorems that part theories with a superpotential or symbolic ranks. doc/superpotentials.md states them."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any

from sage_seiberg.core.linear import Linear
from sage_seiberg.core.model import Model
from sage_seiberg.core.potential import Toric
from sage_seiberg.core.theory import Theory
from sage_seiberg.potentials import charges
from sage_seiberg.potentials.anchor import anchor
from sage_seiberg.potentials.explorer import Explorer, tiling_of
from sage_seiberg.proofs import nodes, separate
from sage_seiberg.proofs.dossier import Pair
from sage_seiberg.proofs.effort import QUICKLY
from sage_seiberg.proofs.invariants import difference
from sage_seiberg.proofs.proof import Proof
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget
from sage_seiberg.search.phases import Phases

_SIDES = "source", "target"


class Models:
    """Two models, as a theorem sees them."""

    def __init__(self, source: Model, target: Model, budget: Budget, labelled: int = False) -> None:
        self.source, self.target, self.budget, self.labelled = source, target, budget, labelled
        self.both = source, target
        self.symbolic = source.linear is not None or target.linear is not None

    @cached_property
    def by_rule(self) -> bool:
        """Whether any path between the two is one of rule (2.3), so that every theorem on bare quivers holds."""
        known = [model.exact for model in self.both if model.lineage is not None]
        return not self.symbolic and (not known or any(known))

    @cached_property
    def arrows(self) -> Pair:
        """The bare quivers. Masses do not change A - A^T, so what holds at every step holds for any W."""
        theories = [model.theory.with_ranks(None) if self.symbolic else model.theory for model in self.both]
        pair = Pair(theories[0], theories[1], self.budget.portion(), self.labelled)
        pair.paired = pair.paired or not (self.by_rule or (self.source.exact and self.target.exact))
        return pair

    @cached_property
    def tilings(self) -> tuple[Toric, Toric] | None:
        if self.source.lineage is None or self.target.lineage is None:
            return None
        first = tiling_of(self.source, self.budget)
        second = first and tiling_of(self.target, self.budget)
        return (first, second) if first and second else None


def _by_nodes(models: Models, _: Any) -> str | None:
    source, target = (
        m.theory if m.linear is None else m.theory.with_ranks([1] * m.theory.size) for m in models.both
    )
    return nodes.mismatch(source, target, models.labelled)


def _by_diagram(models: Models, _: Any) -> str | None:
    """Dualities keep the moduli space, which for beta = 1 is the toric cone."""
    if not models.tilings or any(toric.beta != 1 for toric in models.tilings):
        return None
    ours, theirs = (toric.tiling.consistent_geometry().polygon for toric in models.tilings)
    return (
        None if ours == theirs else f"they differ in an invariant, the toric diagram: {ours} against {theirs}"
    )


def _by_central_charge(models: Models, _: Any) -> str | None:
    if not models.tilings:
        return None
    ours, theirs = (charges.toric_a(toric.tiling) for toric in models.tilings)
    close = abs(ours - theirs) < charges.TOLERANCE
    return None if close else difference("central charge a/N^2", f"{ours:.8g}", f"{theirs:.8g}")


def _by_index(models: Models, _: Any) -> str | None:
    if not models.tilings:
        return None
    ours, theirs = (charges.zigzag_charges(toric.tiling) for toric in models.tilings)
    if len(ours) == len(theirs) and all(
        abs(x - y) < charges.TOLERANCE for x, y in zip(ours, theirs, strict=True)
    ):
        return None
    texts = (tuple(f"{x:.8g}" for x in values) for values in (ours, theirs))
    return difference("R-charges of the zig-zags, which give the index", *texts)


def _by_pairs(models: Models, _: Any) -> str | None:
    for side, (ours, theirs) in enumerate((models.both, models.both[::-1])):
        if ours.lineage is not None and ours.exact:
            what = (
                "adjoints"
                if any(theirs.adjoints)
                else "vector-like pairs" * (theirs.theory.paired > ours.theory.paired)
            )
            if what:
                return f"no dual of the {_SIDES[side]} has {what}, and the {_SIDES[1 - side]} has some"
    return None


def _by_rank_lattice(models: Models, _: Any) -> str | None:
    """A duality adds and negates ranks, so it keeps the lattice of their integer combinations."""
    if not models.symbolic:
        return None
    from flint import fmpz_mat

    ranks = [m.linear or Linear((), tuple((rank,) for rank in m.theory.ranks or ())) for m in models.both]
    symbols = tuple(dict.fromkeys(ranks[0].symbols + ranks[1].symbols))
    bases = []
    for linear in (linear.over(symbols) for linear in ranks):
        rows = fmpz_mat([list(form) for form in linear.forms]).hnf().tolist()
        bases.append(tuple(linear.text(tuple(map(int, row))) for row in rows if any(row)))
    return None if bases[0] == bases[1] else difference("lattice that the ranks span", *bases)


def _by_own_class(models: Models, side: Any) -> str | None:
    """The whole class of one side, whose every move can be undone, has no member with the other's arrows."""
    ours, theirs = models.both[:: -1 if side else 1]
    if ours.lineage is None or not ours.reversible or models.symbolic:
        return None
    explorer = Explorer(ours, models.budget, models.labelled)
    while not (explorer.ended or explorer.skipped or models.budget.late or models.budget.full):
        explorer.step()
    if not explorer.ended or explorer.skipped or theirs.key(models.labelled) in explorer.index:
        return None
    count, name = len(explorer.models), _SIDES[bool(side)]
    return f"the class of the {name} has {count} member{'s' * (count > 1)}, and none has the other's arrows and ranks"


def phase_with_arrows(ours: Model, theirs: Model, budget: Budget) -> list[int] | bool:
    """Return moves to a toric phase with the other's arrows and ranks; else whether it is proved that no dual has them.

    Where the other's ranks are those of a tiling, such a dual is a tiling of the same polygon (Bocklandt), and square
    moves join all of those (Goncharov and Kenyon).
    """
    start = anchor(ours, budget) if len(set(theirs.ranks or ())) == 1 else None
    if start is None or start.model.ranks != theirs.ranks or any(theirs.adjoints):
        return False
    phases = Phases(start.toric.tiling, start.toric.beta).grow(budget)
    fields, key = theirs.theory.arrows.sum(), theirs.theory.with_ranks([1] * theirs.theory.size).key()
    for state, tiling in enumerate(phases.tilings()):
        if budget.late:
            return False
        alike = len(tiling.white) == fields and all(tail != head for tail, head in tiling.ends)
        if alike and Theory.from_adjacency(tiling.adjacency(), [1] * tiling.size).key() == key:
            return start.word + phases.word(state)
    return phases.complete and start.toric.beta == 1


def _by_toric_phases(models: Models, side: Any) -> str | None:
    ours, theirs = models.both[:: -1 if side else 1]
    if phase_with_arrows(ours, theirs, models.budget) is not True:
        return None
    return f"a dual of the {_SIDES[bool(side)]} with these ranks is a toric phase, and none has the other's arrows"


THEOREMS: dict[str, Callable[[Models, Any], str | None]] = {
    "nodes": _by_nodes,
    "toric diagram": _by_diagram,
    "central charge": _by_central_charge,
    "index": _by_index,
    "no pairs": _by_pairs,
    "rank lattice": _by_rank_lattice,
    "own class": _by_own_class,
    "own toric phases": _by_toric_phases,
}


def _reason(models: Models, theorem: str, witness: Any) -> str | None:
    if theorem != "nodes" and _by_nodes(models, None):
        return None  # the other theorems take the nodes to match
    if theorem in THEOREMS:
        return THEOREMS[theorem](models, witness)
    if not (models.by_rule or theorem == "invariant"):
        return None
    proof = Proof(theorem, witness)._checked(models.arrows)
    return proof.reason if proof else None


def checked(
    proof: Proof, source: Model, target: Model, labelled: int, budget: Budget | None = None
) -> str | None:
    """Return why the two are not dual, if the proof's theorem, derived anew, says so."""
    return _reason(Models(source, target, budget or Budget(), labelled), proof.theorem, proof.witness)


class TheoryProof(Proof):
    """A proof that needs the superpotentials or the symbolic ranks, and so is verified on the quivers themselves."""

    _home = "sage_seiberg.potentials.theorems"

    def verify(
        self, source: Any, target: Any, labelled: int = False, timeout: float | None = DEFAULT_TIMEOUT
    ) -> bool:
        first, second = (
            Model(x) if isinstance(x, Theory) else getattr(x, "_model", x) for x in (source, target)
        )
        return checked(self, first, second, labelled, Budget(timeout=timeout)) is not None


def prove(models: Models, theorems: Iterable[str], witness: Any = None) -> Proof | None:
    """Return a proof by the first of these theorems that parts the pair."""
    for name in theorems:
        for found in separate.differing(models.arrows, QUICKLY) if name == "invariant" else [witness]:
            if reason := _reason(models, name, found):
                on_arrows = name == "nodes" or name not in THEOREMS
                return (Proof if on_arrows and models.by_rule else TheoryProof)(
                    name, found, reason, int(models.labelled)
                )
    return None
