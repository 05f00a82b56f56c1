"""The table of invariants, each with its conditions and its cost. doc/proofs.md states the theorems."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Literal

import numpy as np

from sage_seiberg.core.graphs import spanning_trees
from sage_seiberg.core.integers import brief
from sage_seiberg.core.theory import Theory, ranks_in
from sage_seiberg.proofs import finite, lattice, small

MODULI = (2, 3, 4, 5)
_CASCADE_BITS = 50_000  # following a cascade down takes time quadratic in these


def signed(theory: Theory) -> np.ndarray:
    """Return arrows i->j minus arrows j->i, times the symmetrizer."""
    return theory.matrix - theory.matrix.T


def _extended(theory: Theory) -> np.ndarray:
    """Return the exchange matrix: a row for each node, and a column for each gauge node."""
    b = signed(theory)[:, theory.weights > 0]
    return b // np.maximum(theory.weights, 1).astype(b.dtype)[:, None] if theory.valued else b


def _principal(theory: Theory) -> np.ndarray:
    return _extended(theory)[theory.weights > 0]


def _has_both_kinds(theory: Theory) -> bool:
    return theory.has_frozen and theory.has_gauge


def _gcds(matrix: np.ndarray) -> list[int]:
    return [lattice.gcd(*row) for row in matrix.tolist()]


def _node_gcds(theory: Theory) -> Hashable:
    b = _extended(theory)
    if theory.uniform or not theory.has_gauge:
        return tuple(sorted(_gcds(b)))
    columns = dict(zip(theory.gauge, _gcds(b.T), strict=True))
    rows = enumerate(zip(theory.weights.tolist(), _gcds(b), strict=True))
    return tuple(sorted((weight, row, columns.get(node, 0)) for node, (weight, row) in rows))


def _rank_residues(theory: Theory) -> Hashable:
    if theory.ranks is None:
        return None
    nodes = zip(_gcds(signed(theory)), theory.ranks, theory.weights.tolist(), strict=True)
    return tuple(sorted((g, min(n % g, -n % g) if g else n) for g, n, weight in nodes if weight))


def _rank_parity(theory: Theory) -> Hashable:
    if theory.ranks is None:
        return None
    factor = lattice.gcd(*theory.ranks)
    return lattice.quadratic_value(signed(theory), [rank // factor for rank in theory.ranks])


def _two_nodes(theory: Theory) -> Hashable:
    if theory.size != 2 or theory.valued:
        return None
    few, many = sorted(int(entry) for entry in (theory.matrix[0, 1], theory.matrix[1, 0]))
    if theory.ranks is None or not 0 < few == many:
        return few, many
    x, y = theory.ranks
    if few > 2 and max(x, y).bit_length() > _CASCADE_BITS:
        return None
    form = x * x + y * y - few * x * y
    return (few, many, form) if theory.frozen else (few, many, form, small.least_pair(few, theory.ranks))


def _three_nodes(quiver: Theory) -> Hashable:
    if quiver.size != 3:
        return None
    b = quiver.exchange
    return small.triangle_form(b[0][1], b[1][2], b[2][0])


def _markov_constant(theory: Theory) -> Hashable:
    if not theory.valued or len(theory.gauge) != 3:
        return None
    b = _principal(theory).tolist()
    cycle = b[0][1], b[1][2], b[2][0]
    sign = -1 if min(cycle) > 0 or max(cycle) < 0 else 1
    return sign * abs(math.prod(cycle)) - sum(b[i][i - 1] * b[i - 1][i] for i in range(3))


def _monodromy(quiver: Theory) -> Hashable:
    found = lattice.stokes_matrix(signed(quiver))
    if found is None:
        return None
    return lattice.monodromy_polynomial(found[0]), lattice.smith_form(found[0] + found[0].T)


def _rank_norm(theory: Theory) -> Hashable:
    if not theory.ranked or theory.size < 3:
        return None
    b, ranks = signed(theory), ranks_in(theory.matrix).astype(object)
    found = lattice.stokes_matrix(b)
    if found is None or (b @ ranks).any():
        return None
    stokes, order = found
    return int(ranks[order] @ stokes @ ranks[order])


def _smith_where(
    condition: Callable[[Theory], bool], matrix: Callable[[Theory], np.ndarray]
) -> Callable[[Theory], Hashable]:
    return lambda theory: lattice.smith_form(matrix(theory)) if condition(theory) else None


def elimination(size: int, bits: int) -> int:
    """Return the work of an exact normal form of a matrix."""
    return size**4 * (1 + size // 40) * bits + bits**2 // 64


@dataclass(frozen=True)
class Invariant:
    """A value that dual theories share. ``compute`` gives ``None`` where its own conditions fail.

    ``on`` says what it is computed on: the whole theory, each connected component, or each component with
    arrows of the quiver on the gauge nodes, without ranks and only if that is skew-symmetric. ``any_step``
    marks those that also hold for a step with vector-like pairs.
    """

    key: str  # certificates and fitted classifiers hold it, so it never changes
    name: str
    compute: Callable[[Theory], Hashable]
    on: Literal["theory", "components", "quivers"] = "components"
    work: Callable[[int, int], int] = lambda size, bits: 0
    any_step: bool = False


# Cheapest first. ``classify`` computes the coarse ones for every input, and the fine ones for few.
COARSE = (
    Invariant("nodes", "number of nodes", lambda t: t.size, "theory", any_step=True),
    Invariant(
        "symmetrizer",
        "symmetrizer, with 0 at frozen nodes",
        lambda t: tuple(t.kinds),
        "theory",
        any_step=True,
    ),
    Invariant("components", "component sizes", lambda t: t.size, any_step=True),
    Invariant("rank_gcd", "gcd of the ranks", lambda t: t.ranks and lattice.gcd(*t.ranks), any_step=True),
    Invariant(
        "anomaly_gcd",
        "gcd of the anomalies",
        lambda t: t.ranks and lattice.gcd(*t.anomalies()),
        any_step=True,
    ),
    Invariant(
        "frozen_ranks",
        "ranks of the frozen nodes",
        lambda t: t.ranks and (tuple(sorted(ranks_in(t.matrix)[t.weights == 0].tolist())) or None),
        any_step=True,
    ),
    Invariant(
        "two_nodes",
        "two-node form (arrows each way, N0^2 + N1^2 - a N0 N1, least ranks)",
        _two_nodes,
        "theory",
        any_step=True,
    ),
    Invariant(
        "smith",
        "Smith form of B",
        _smith_where(lambda t: t.has_gauge, _extended),
        work=elimination,
        any_step=True,
    ),
    Invariant("arf", "corank and Arf invariant mod 2", lambda q: lattice.arf_type(signed(q)), "quivers"),
    Invariant(
        "three_nodes", "three-node normal form", _three_nodes, "quivers", lambda size, bits: bits**2 // 64
    ),
)
FINE = (
    Invariant(
        "modular_ranks",
        "ranks of B mod 2, 3, 5, 7, 11, 13 and 2^31 - 1",
        lambda t: lattice.modular_ranks(_extended(t)) if t.size > 24 and t.has_gauge else None,
        work=lambda size, bits: size**3 // 4,
        any_step=True,
    ),
    Invariant(
        "smith_principal",
        "Smith form of the principal part",
        _smith_where(_has_both_kinds, _principal),
        work=elimination,
        any_step=True,
    ),
    Invariant(
        "smith_mesons",
        "Smith form of B with the mesons of frozen nodes",
        _smith_where(lambda t: t.ranked and _has_both_kinds(t), signed),
        work=elimination,
        any_step=True,
    ),
    Invariant(
        "smith_db",
        "Smith form of DB",
        _smith_where(lambda t: t.valued, lambda t: signed(t)[np.ix_(t.gauge, t.gauge)]),
        work=elimination,
    ),
    Invariant("node_gcds", "gcds at the nodes", _node_gcds),
    Invariant("rank_residues", "ranks up to sign, mod the gcds at their nodes", _rank_residues),
    Invariant("rank_parity", "quadratic form mod 2 of the ranks", _rank_parity),
    Invariant(
        "modular_components",
        "component sizes mod 2, 3, 4 and 5",
        lambda q: tuple(tuple(sorted(map(len, spanning_trees(signed(q) % m)))) for m in MODULI),
        "quivers",
    ),
    Invariant("markov", "Markov constant", _markov_constant),
    Invariant(
        "stokes", "Stokes matrix U (det(tU - U^T), Smith form of U + U^T)", _monodromy, "quivers", elimination
    ),
    Invariant("stokes_norm", "Stokes norm N^T U N of the ranks", _rank_norm, work=elimination),
    Invariant(
        "orbits",
        "orbits of the nodes mod 2 (size, nodes in it)",
        lambda q: lattice.transvection_orbits(signed(q)),
        "quivers",
        lambda size, bits: 16 * size << size,
    ),
    Invariant(
        "mutation_type",
        "mutation type (Felikson-Shapiro-Tumarkin)",
        finite.signature,
        "theory",
        lambda size, bits: 400 * size**2,
    ),
)
INVARIANTS = {invariant.key: invariant for invariant in COARSE + FINE}


def _sort_key(value: Any) -> tuple[int, Any]:
    if isinstance(value, tuple):
        return 2, tuple(map(_sort_key, value))
    return isinstance(value, str), value


def _split(theory: Theory) -> list[Theory]:
    components = theory.components()
    return [theory] if len(components) == 1 else [theory.permuted(nodes) for nodes in components]


class Profile:
    """The invariants of one theory, each computed on first use."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self._values: dict[str, Hashable] = {}

    @cached_property
    def components(self) -> list[Theory]:
        return _split(self.theory)

    @cached_property
    def quiver(self) -> Theory | None:
        """The quiver on the gauge nodes, which mutates on its own; ``None`` unless it is a plain quiver."""
        theory = self.theory
        if theory.valued or not theory.has_gauge or theory.paired:
            return None
        if theory.has_frozen:
            theory = theory.permuted(theory.gauge)
        return theory.with_ranks(None) if theory.ranked else theory

    @cached_property
    def quivers(self) -> list[Theory]:
        if self.quiver is None:
            return []
        if not self.theory.has_frozen and len(self.components) == 1:
            return [self.quiver] * (self.quiver.size > 1)
        return [piece for piece in _split(self.quiver) if piece.size > 1]

    @cached_property
    def bits(self) -> int:
        return max(1, int(self.theory.arrows.max()).bit_length())

    def value(self, invariant: Invariant, limit: int) -> Hashable:
        """Return its value, or the sorted values of several components; ``None`` if void or too costly."""
        if invariant.key not in self._values:
            pieces = [self.theory] if invariant.on == "theory" else getattr(self, invariant.on)
            if sum(invariant.work(piece.size, self.bits) for piece in pieces) > limit:
                return None
            found = [value for value in map(invariant.compute, pieces) if value is not None]
            if len(pieces) > 1 and found:
                found = [tuple(sorted(found, key=_sort_key))]
            self._values[invariant.key] = found[0] if found else None
        return self._values[invariant.key]


def applicable(paired: bool) -> list[Invariant]:
    """Return the invariants that may be used; ``paired`` says that some theory has vector-like pairs."""
    return [invariant for invariant in INVARIANTS.values() if invariant.any_step or not paired]


def show(value: Any) -> str:
    """Return a value as text, with ``x^k`` for an entry that comes k > 3 times in a row."""
    if not isinstance(value, tuple):
        return value if isinstance(value, str) else brief(value)
    runs = [(show(entry), len(list(run))) for entry, run in groupby(value)]
    return "(" + ", ".join(f"{text}^{k}" if k > 3 else ", ".join([text] * k) for text, k in runs) + ")"


def difference(name: str, ours: Hashable, theirs: Hashable) -> str:
    """Return the reason that two values of an invariant give."""
    return f"they differ in an invariant, the {name}: {show(ours)} against {show(theirs)}"
