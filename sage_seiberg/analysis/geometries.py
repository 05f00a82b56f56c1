"""The name and the simplest phases of a theory with a superpotential or symbolic ranks."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import product
from math import gcd
from typing import NamedTuple

from sage_seiberg.analysis import phases as bare
from sage_seiberg.catalogue import names as catalogue
from sage_seiberg.catalogue.toric import PSEUDO_DEL_PEZZO
from sage_seiberg.core import polygons
from sage_seiberg.core.linear import Form, Linear
from sage_seiberg.core.model import Model
from sage_seiberg.core.polygons import Polygon
from sage_seiberg.potentials.anchor import anchor
from sage_seiberg.potentials.decide import decide
from sage_seiberg.potentials.explorer import Explorer, tiling_of, with_unit_ranks
from sage_seiberg.search.budget import Budget

_FAMOUS = (
    "C^3",
    "conifold",
    "SPP",
    "dP0",
    "dP1",
    "dP2",
    "dP3",
    "F0",
    "F2",
    *(f"PdP{k}" for k in PSEUDO_DEL_PEZZO),
)
LEAST_RANKS = "every gauge rank is the gcd of the ranks, which no duality changes"
_SLOWER = 20  # a dual with its superpotential counts for this many of the states that a user allows


def _polygon(name: str) -> Polygon | None:
    with suppress(ValueError):
        if toric := catalogue.model(name).potential.consistent:
            return toric.tiling.consistent_geometry().polygon
    return None


@cache
def _famous() -> dict[Polygon | None, str]:
    return {_polygon(name): name for name in _FAMOUS}


def _orbifold_name(triangle: Polygon, order: int) -> str:
    """The group is the lattice modulo the sides, and an element's weights are its barycentric coordinates."""
    (width, _), corner = triangle[1:]
    points = product(range(width), range(corner[1]))
    pairs = [(polygons.cross(point, corner) % order, width * point[1] % order) for point in points]
    elements = sorted((x, y, -(x + y) % order) for x, y in pairs)
    first = min(elements, key=lambda weights: (gcd(order, *weights), sorted(weights)))
    rest = gcd(order, *first)
    if rest == 1:
        return f"C3/Z{order}{tuple(sorted(first))}"
    big, powers = order // rest, {tuple(k * w % order for w in first) for k in range(order)}
    second = next(
        weights
        for weights in elements
        if gcd(order, *weights) == big
        and all(tuple(k * w % order for w in weights) not in powers for k in range(1, rest))
    )
    return f"C3/Z{big}xZ{rest}{tuple(w // rest for w in first)}{tuple(w // big for w in second)}"


def _candidates(polygon: Polygon) -> Iterator[str]:
    size = polygons.doubled_area(polygon)
    if len(polygon) == 3 and size > 1:
        common = gcd(*(length for _, length in polygons.sides_of(polygon)))
        yield from (f"C2/Z{size}xC", f"C3/Z{size}", f"Y({size // 2},{size // 2})")
        yield from [f"C3/Z{size // common}xZ{common}"] * (common > 1)
        yield _orbifold_name(polygon, size).replace(" ", "")
    if len(polygon) == 4:
        areas = [polygons.doubled_area(polygon[:i] + polygon[i + 1 :]) for i in range(4)]
        a, c, _, b = sorted(areas)
        yield from (f"Y({size // 2},{(b - a) // 2})", f"L({a},{b},{c})")


def names_of(polygon: Polygon) -> list[str]:
    """Return the catalogue's names for the cone over a polygon in normal form, the best known first."""
    names = [_famous().get(polygon), *(name for name in _candidates(polygon) if _polygon(name) == polygon)]
    return list(filter(None, names)) or [f"toric{polygon}".replace(" ", "")]


class Named(NamedTuple):
    """After ``word``, node i of ``source`` is node ``relabeling[i]`` of ``target``, the catalogue's theory.

    Both have the ranks of the theory that was named, unless those allow no such path: see ``own_ranks``.
    """

    name: str
    aliases: tuple[str, ...]
    source: Model
    word: list[int]
    relabeling: list[int]
    target: Model
    own_ranks: bool = True
    mutable_part: bool = False

    @property
    def factor(self) -> int | None:
        ranks = set(self.target.theory.ranks or ())
        return ranks.pop() if self.own_ranks and len(ranks) == 1 else None


def _arriving(model: Model, names: Sequence[str], word: list[int], image: list[int]) -> Named | None:
    try:
        ranks = model.dualize(word).ranks or ()
    except ValueError:
        return None
    target = catalogue.model(names[0]).with_ranks(ranks[image.index(node)] for node in range(len(image)))
    return Named(names[0], tuple(names[1:]), model, word, image, target)


def goes_by_arrows(model: Model) -> bool:
    """Whether the arrows and ranks name it. They fix an acyclic quiver's W, and the conifold's names hold ranks."""
    if model.lineage is None or not model.exact:
        return model.lineage is None
    return not model.lineage.seed.toric or len(set(model.theory.ranks or ())) == model.theory.size == 2


def identify(model: Model, timeout: float | None) -> Named | None:
    """Name an undeformed toric theory by its diagram."""
    budget = Budget(timeout=timeout)
    toric = None if model.theory.has_frozen else tiling_of(model, budget)
    unit = toric and toric.beta == 1 and with_unit_ranks(model, budget)
    if not toric or not unit:
        return None
    names = names_of(toric.tiling.consistent_geometry().polygon)
    known = catalogue.model(names[0])
    _, word, image, *_ = decide(unit, known, timeout=budget.seconds_left).outcome
    if word is None or image is None:
        return None
    return _arriving(model, names, word, image) or Named(
        names[0], tuple(names[1:]), unit, word, image, known, False
    )


def with_branes(model: Model, names: Sequence[str], word: list[int], image: list[int]) -> Named | None:
    """Carry anomaly-free ranks along a path of the arrows alone, if that ends at a chiral tiling."""
    if model.ranks is None or model.theory.has_frozen or any(map(any, model.anomalies())):
        return None
    lineage = catalogue.model(names[0]).lineage
    return (
        _arriving(model, names, word, image)
        if lineage and lineage.seed.exact and lineage.seed.toric
        else None
    )


class Branes(NamedTuple):
    """The rank of node i is ``regular`` plus ``pattern[i]`` times ``fractional``."""

    regular: Form
    fractional: Form
    pattern: tuple[int, ...]


def branes(ranks: Linear) -> Branes | None:
    """Split the ranks of a tiling, unless they hold several independent kinds of fractional brane."""
    least = min(ranks.forms)
    excess = [tuple(x - y for x, y in zip(form, least, strict=True)) for form in ranks.forms]
    sizes = [gcd(*form) for form in excess]
    if not any(sizes):
        return Branes(least, excess[0], tuple(sizes))
    common = gcd(*sizes)
    unit = tuple(x * common // gcd(*max(excess)) for x in max(excess))
    pattern = tuple(size // common for size in sizes)
    fits = all(form == tuple(k * x for x in unit) for form, k in zip(excess, pattern, strict=True))
    return Branes(least, unit, pattern) if fits else None


def ranks_text(model: Model) -> str:
    """Say how many regular and fractional branes the ranks of a tiling hold."""
    ranks = Linear.of(model.ranks or ())
    if (found := branes(ranks)) is None:
        return f"the ranks ({', '.join(ranks.texts())})"
    text = f"N = {ranks.text(found.regular)}"
    if any(found.pattern):
        text += f" and M = {ranks.text(found.fractional)} in the ranks N + M*{found.pattern}"
    return text


def simplest(model: Model, max_states: int | None, timeout: float | None, every: bool) -> bare.Phases:
    """Do as :func:`sage_seiberg.analysis.phases.simplest`, by the theory's own moves. Of tilings, it gives one."""
    if model.linear is not None:
        raise ValueError("with symbolic ranks there is no least dual; see cascade()")
    if model.exact:
        return bare.simplest(model.theory, max_states, timeout, every)
    budget = Budget(max_states, timeout)
    if start := anchor(model, budget):
        return bare.Phases([start.word], LEAST_RANKS, False)
    explorer, least, sums = Explorer(model, budget), 0, [model.theory.complexity]
    patience = None if budget.max_states is None else budget.max_states // _SLOWER
    while not (explorer.ended or budget.spent or len(sums) - 1 - least == patience):
        if (state := explorer.step()) is not None:
            sums.append(explorer.models[state].theory.complexity)
            least = state if sums[state] < sums[least] else least
    exhausted = explorer.ended and not explorer.skipped and model.reversible
    lowest = [word for word, total in zip(explorer.words, sums, strict=True) if total == sums[least]]
    return bare.Phases(lowest, "the class is exhausted" if exhausted else None, exhausted)
