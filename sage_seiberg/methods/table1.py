r"""
The pathfinders of arXiv:2607.28628, Table 1.

Each is a cost and a heuristic, handed to the best-first loop or to the beam. The defaults are the
authors' settings. A checkpoint is a file or a folder that ``train`` wrote, and by default the shipped one.

EXAMPLES::

    sage: from sage_seiberg import theories
    sage: from sage_seiberg.learning import HybridLCA
    sage: Q = theories.del_pezzo(3)
    sage: Q.find_dual_path(Q.seiberg_dual([0, 2, 1]), method=HybridLCA(lambda_dgnn=1)).status
    'dual'
"""

import math
from dataclasses import dataclass, fields
from typing import Any

from sage_seiberg.core.integers import integer
from sage_seiberg.core.store import Store
from sage_seiberg.methods.answers import Method, Question
from sage_seiberg.networks.checkpoints import Location
from sage_seiberg.networks.paper.terms import NetworkTerms
from sage_seiberg.search.beam import Front, grow_beam
from sage_seiberg.search.best_first import grow_best_first
from sage_seiberg.search.goals import End, reaching

Costs = tuple[float, float, float]
_TERMS = "lambda_ar", "lambda_dgnn", "lambda_lca", "top_k", "dgnn", "agnn"


def _setting(name: str, value: Any) -> Any:
    """A setting as a Python number, or an error that names it."""
    if name == "costs":
        if len(value) != 3:
            raise ValueError("costs are three numbers: for a rank that decreases, stays equal, and increases")
        return tuple(_setting("a cost", cost) for cost in value)
    if name in ("dgnn", "agnn") or (name == "top_k" and value is None):
        return value
    if name in ("width", "steps", "top_k"):
        if integer(value, name) < 1:
            raise ValueError(f"{name} must be at least 1, got {value}")
        return integer(value, name)
    if not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be finite and not negative, got {value}")
    return float(value)


@dataclass(frozen=True, kw_only=True)
class _Row(Method):
    """A row of Table 1: bidirectional A*, with whichever terms the subclass has weights for."""

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, _setting(field.name, getattr(self, field.name)))
        if min(self._step_costs()) < 0:
            raise ValueError(f"these settings give a step a negative cost: {self._step_costs()}")

    def _step_costs(self) -> Costs:
        return 1.0, 1.0, 1.0

    def _decide(self, question: Question) -> tuple[End, str]:
        roots, heuristic = (question.source, question.target), None
        if terms := {name: value for name, value in vars(self).items() if name in _TERMS}:
            heuristic = NetworkTerms(*roots, question.budget, question.labelled, **terms)
        store = Store(roots, question.labelled)
        return grow_best_first(store, question.budget, (*self._step_costs(), 0.0), heuristic), "best first"


@dataclass(frozen=True, kw_only=True)
class BFS(_Row):
    r"""
    Breadth-first search from both ends: every step costs 1.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: from sage_seiberg.learning import BFS
        sage: Q = theories.del_pezzo(0)
        sage: len(Q.seiberg_path_to(Q.seiberg_dual([0, 1, 2]), method=BFS()))
        3
    """


@dataclass(frozen=True, kw_only=True)
class LCA(_Row):
    r"""
    The search for a lowest common ancestor, equation (5.9).

    INPUT:

    - ``costs`` -- of a step that lowers a rank, keeps it, and raises it

    EXAMPLES::

        sage: from sage_seiberg.learning import LCA
        sage: LCA(costs=(1, 5, 25))
        LCA(costs=(1.0, 5.0, 25.0))
    """

    costs: Costs = (1.0, 10.0, 100.0)

    def _step_costs(self) -> Costs:
        return self.costs


@dataclass(frozen=True, kw_only=True)
class DGNN(_Row):
    r"""
    A* with the distance network as its heuristic, equation (5.5).

    INPUT:

    - ``lambda_dgnn`` -- the weight of the heuristic
    - ``dgnn`` -- a checkpoint

    EXAMPLES::

        sage: from sage_seiberg.learning import DGNN
        sage: DGNN(lambda_dgnn=3/2)
        DGNN(lambda_dgnn=1.5, dgnn=None)
    """

    lambda_dgnn: float = 1.0
    dgnn: Location | None = None


@dataclass(frozen=True, kw_only=True)
class AGNN(_Row):
    r"""
    A beam from the source that keeps the words which the adviser finds likeliest, equation (5.6).

    It never backtracks, so it can miss a path.

    INPUT:

    - ``width`` -- how many quivers the beam holds, and how many moves it tries from each
    - ``steps`` -- the length at which it gives up
    - ``agnn`` -- a checkpoint

    EXAMPLES::

        sage: from sage_seiberg.learning import AGNN
        sage: AGNN(width=10)
        AGNN(width=10, steps=30, agnn=None)
    """

    width: int = 3
    steps: int = 30
    agnn: Location | None = None

    def _decide(self, question: Question) -> tuple[End, str]:
        source, target, budget, labelled = (
            question.source,
            question.target,
            question.budget,
            question.labelled,
        )
        score = NetworkTerms(source, target, budget, labelled, lambda_ar=1.0, agnn=self.agnn).beam_costs
        fronts, goal = [Front(Store([source], labelled), 0, score)], reaching(target, labelled)
        budget.charge(1)
        end = grow_beam(fronts, self.width, budget, goal, self.steps, fanout=self.width, cumulative=True)
        return end, "beam"


@dataclass(frozen=True, kw_only=True)
class Hybrid(DGNN):
    r"""
    A* with the distance network as its heuristic and the adviser in its costs, equations (5.7) and (5.8).

    INPUT:

    - ``lambda_dgnn``, ``lambda_ar`` -- the weights of the two networks
    - ``top_k`` -- try only this many moves from each quiver, the adviser's favourites; by default, all
    - ``dgnn``, ``agnn`` -- checkpoints

    EXAMPLES::

        sage: from sage_seiberg.learning import Hybrid
        sage: Hybrid(top_k=3)
        Hybrid(lambda_dgnn=1.0, dgnn=None, lambda_ar=1.0, top_k=3, agnn=None)
    """

    lambda_ar: float = 1.0
    top_k: int | None = None
    agnn: Location | None = None


@dataclass(frozen=True, kw_only=True)
class HybridLCA(Hybrid):
    r"""
    :class:`Hybrid` with a pull towards small ranks, equations (5.10) to (5.12).

    INPUT: that of :class:`Hybrid`, and

    - ``costs`` -- of a step that lowers a rank, keeps it, and raises it
    - ``lambda_det`` -- the weight of those costs against a cost of 1
    - ``lambda_lca`` -- the weight of the rank sum in the heuristic

    EXAMPLES::

        sage: from sage_seiberg.learning import HybridLCA
        sage: HybridLCA().costs, HybridLCA().lambda_det, HybridLCA().lambda_dgnn
        ((0.3, 2.7, 3.1), 1.3, 1.8)
    """

    lambda_dgnn: float = 1.8
    lambda_lca: float = 0.0
    lambda_det: float = 1.3
    costs: Costs = (0.3, 2.7, 3.1)

    def _step_costs(self) -> Costs:
        lower, level, higher = (1 - self.lambda_det + self.lambda_det * cost for cost in self.costs)
        return lower, level, higher
