"""What follows from an acyclic member of a mutation class. Every theory here is a plain quiver."""

from collections import deque
from collections.abc import Hashable, Iterable
from itertools import pairwise
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from sage_seiberg.core.integers import brief
from sage_seiberg.core.store import Store
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs import closure
from sage_seiberg.proofs.dossier import Dossier, Pair
from sage_seiberg.proofs.effort import EFFORTS, Effort
from sage_seiberg.proofs.invariants import difference, elimination, show
from sage_seiberg.proofs.lattice import smith_form
from sage_seiberg.proofs.witness import choice
from sage_seiberg.search.flood import Flood
from sage_seiberg.search.goals import word_of
from sage_seiberg.search.routes import underlying_graph

_POINTS = (2, 3, 4)
Degrees = dict[tuple[int, int], int]  # of the step from i to j: d along an arrow, and -d against it


def are_acyclic(matrices: np.ndarray) -> np.ndarray:
    """Return which quivers in a stack have no oriented cycle."""
    arrow = matrices > 0
    left: Any = np.ones(arrow.shape[:2], bool)
    while True:
        entered = (arrow & left[:, :, None]).any(1)
        if (entered == left).all():
            return ~left.any(1)
        left = entered


def acyclic(store: Store, states: np.ndarray) -> np.ndarray:
    """The goal of a quiver with no oriented cycle."""
    return are_acyclic(store.exact_matrices(states))


def edge_list(graph: Theory) -> tuple[str, ...]:
    """Return the edges of an underlying graph, as ``i-j:weight``."""
    return tuple(f"{i}-{j}:{brief(int(graph.matrix[i, j]))}" for i, j in np.argwhere(np.triu(graph.matrix)))


def _winding(b: list[list[int]], cycle: list[int]) -> int:
    """Return 1 or -1 for a cycle that follows or opposes all its arrows, and 0 for any other."""
    forward = [b[i][j] > 0 for i, j in pairwise([*cycle, cycle[0]])]
    return all(forward) - (not any(forward))


def _forced_degrees(b: list[list[int]], near: list[list[int]]) -> Degrees:
    """Return the only degrees, up to a coboundary, that can sum to its winding on each chordless cycle."""
    degrees: Degrees = {}
    for v in range(len(b)):
        known: list[int] = []
        waiting = {u for u in near[v] if u < v}
        while waiting:
            # A shortest way from a known neighbour of v to a waiting one closes a chordless cycle.
            ways, queue, w = {u: [u] for u in known}, deque(known), None
            while queue and w is None:
                u = queue.popleft()
                for x in near[u]:
                    if x < v and x not in ways:
                        ways[x] = [*ways[u], x]
                        queue.append(x)
                        w = x if x in waiting else w
            if w is None:
                w, degree = min(waiting), 0
            else:
                cycle = [v, *ways[w]]
                degree = _winding(b, cycle) - sum(degrees[step] for step in pairwise(cycle))
            degrees[w, v], degrees[v, w] = degree, -degree
            waiting.remove(w)
            known.append(w)
    return degrees


def is_cyclic_triangle(x: int, y: int, z: int) -> bool:
    """Whether the oriented triangle with these weights stays oriented under all mutations."""
    return min(x, y, z) > 1 and x * x + y * y + z * z - x * y * z <= 4


def arrow_degrees(quiver: Theory) -> Degrees | str:
    """Return the degrees that the arrows have if the quiver is mutation-acyclic, or why it is not."""
    b = quiver.exchange
    near = [[j for j, entry in enumerate(row) if entry] for row in b]
    degrees = _forced_degrees(b, near)
    triangles = ((i, j, k) for i, j in degrees if i < j for k in near[j] if j < k and b[k][i])
    for i, j, k in triangles:
        winding = _winding(b, [i, j, k])
        if winding and is_cyclic_triangle(abs(b[i][j]), abs(b[j][k]), abs(b[k][i])):
            return "an oriented triangle with all weights above 1 and a Markov constant of at most 4"
        if degrees[i, j] + degrees[j, k] + degrees[k, i] != winding:
            return "no arrow degrees with sum 1 on oriented chordless cycles and 0 on the others"
    return degrees


def alexander(quiver: Theory, degrees: Degrees, points: Iterable[int]) -> list[Any] | None:
    """Return the Alexander polynomial at each point, or ``None`` if the degrees are too large for that."""
    if any(abs(degree) > 2 * quiver.size for degree in degrees.values()):
        return None
    b, values = quiver.exchange, []
    for t in map(fmpq, points):
        matrix = fmpq_mat(np.identity(quiver.size, int).tolist()) * (t - 1)
        for (i, j), degree in degrees.items():
            if b[i][j] > 0:
                matrix[j, i], matrix[i, j] = b[i][j] * t**degree, -b[i][j] * t ** (1 - degree)
        values.append(matrix.det())
    return values


def companion_invariants(quiver: Theory) -> dict[str, Hashable] | str:
    """Return values that the quiver shares with every acyclic member of its class, or why it has none."""
    degrees = arrow_degrees(quiver)
    if isinstance(degrees, str):
        return degrees
    values = alexander(quiver, degrees, _POINTS)
    if values is None:
        return {}
    b, companion = quiver.exchange, 2 * np.identity(quiver.size, object)
    for (i, j), degree in degrees.items():
        companion[i, j] = abs(b[i][j]) * (1 if degree % 2 else -1)
    return {
        "Smith form of the admissible companion (Seven)": smith_form(companion),
        "Alexander polynomial at 2, 3 and 4 (Neville)": tuple(
            int(value.p) if value.q == 1 else (int(value.p), "/", int(value.q)) for value in values
        ),
    }


def _acyclic_member(dossier: Dossier, effort: Effort) -> Theory | None:
    quiver = dossier.theory
    if are_acyclic(quiver.matrix[None])[0]:
        return quiver
    budget = effort.portion(dossier.budget, quiver.size, share=5)
    if budget.spent:
        return None
    word = word_of(Flood([quiver]).seek(acyclic, budget))
    return None if word is None else quiver.dualize(word)


def _graph(dossier: Dossier, effort: Effort) -> Theory | None:
    member = dossier.find(_acyclic_member, effort)
    return member and underlying_graph(member).canonical()


def acyclic_graph(dossier: Dossier, effort: Effort) -> Theory | None:
    """Return the weighted graph that the acyclic quivers in the class share, if one of them is found."""
    return None if dossier.plain is None else dossier.plain.find(_graph, effort)


def different_graphs(first: Theory, second: Theory) -> str | None:
    """Return the reason that two results of :func:`acyclic_graph` give, if they differ."""
    if first == second:
        return None
    ours, theirs = (show(edge_list(graph)) for graph in (first, second))
    return f"their acyclic members have different graphs (Caldero-Keller): {ours} against {theirs}"


def _acyclic_orbit(dossier: Dossier, effort: Effort) -> Store | None:
    member = dossier.find(_acyclic_member, effort)
    return closure.enumerated(member, effort.portion(dossier.budget, member.size), are_acyclic)


def _companion(dossier: Dossier) -> dict[str, Hashable] | str:
    return companion_invariants(dossier.theory)


def by_acyclic_members(pair: Pair, witness: str) -> str | None:
    return closure.on_bare_quivers(pair, choice(witness, EFFORTS), _by_acyclic)


def _by_acyclic(first: Dossier, second: Dossier, effort: Effort) -> str | None:
    """Compare two plain quivers, if one of them has an acyclic member."""
    members = first.find(_acyclic_member, effort), second.find(_acyclic_member, effort)
    if all(members):
        if reason := different_graphs(first.find(_graph, effort), second.find(_graph, effort)):
            return reason
        # Sinks and sources join all orientations of a forest.
        if np.count_nonzero(members[0].matrix) + len(first.components) == first.theory.size:
            return None
        orbit = first.find(_acyclic_orbit, effort)
        if orbit is not None:
            if orbit.find(members[1]) is not None:
                return None
            count = are_acyclic(orbit.exact_matrices(np.arange(len(orbit)))).sum()
            return (
                "both have acyclic members, but that of the second is none of the "
                f"{count} which sink and source mutations give for the first (Caldero-Keller)"
            )
    if not any(members) or elimination(first.theory.size, max(first.bits, second.bits)) > effort.work:
        return None
    values = first.find(_companion), second.find(_companion)
    if isinstance(values[0], dict) and isinstance(values[1], dict):
        for name in values[0]:
            if name in values[1] and values[0][name] != values[1][name]:
                return f"one is mutation-acyclic, and {difference(name, values[0][name], values[1][name])}"
        return None
    (one, other), fault = (("first", "second"), values[1]) if members[0] else (("second", "first"), values[0])
    return f"the {one} is mutation-acyclic; the {other} is not, as a quiver in its class has {fault}"
