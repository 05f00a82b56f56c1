"""Which catalogue theory or mutation type a theory is: list those of its size, filter them, find a path."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache, reduce
from itertools import chain
from typing import NamedTuple

from flint import fmpz

from sage_seiberg.analysis import candidates
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import named
from sage_seiberg.catalogue.products import mutable_part
from sage_seiberg.core.integers import to_text
from sage_seiberg.core.theory import Theory
from sage_seiberg.methods.answers import Question, replayed
from sage_seiberg.methods.solve import solve
from sage_seiberg.proofs import finite
from sage_seiberg.proofs.lattice import modular_ranks
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.greedy import descend

DEFAULT_TIMEOUT = 10.0
_ROUNDS = (2_000, 30_000, 400_000, None)  # quivers for each surviving candidate
_LARGEST_SPORADIC = 11  # nodes; no larger theory is also a surface, a grid or a product


class Match(NamedTuple):
    """After ``word``, node i of the theory is node ``relabeling[i]`` of ``target``.

    The target is ``named(name)`` with its ranks times ``factor``. If ``factor`` is ``None``, the match and
    its word are about the arrows alone. ``aliases`` are other names of the target. If ``mutable_part``, the frozen
    nodes are left out: ``word`` still counts all the nodes, but ``relabeling`` lists only the gauge nodes.
    """

    name: str
    factor: int | None
    word: list[int]
    relabeling: list[int]
    target: Theory
    aliases: tuple[str, ...] = ()
    mutable_part: bool = False


def identify(theory: Theory, timeout: float | None = DEFAULT_TIMEOUT) -> Match | None:
    """Return a name with a replayed path to it, with the ranks if possible. ``None`` proves nothing."""
    budget = Budget(timeout=timeout)
    match = None
    if theory.ranks and (theory.size == 3 or not theory.has_frozen) and not any(theory.anomalies()):
        # Python's own gcd is quadratic in the digits.
        factor, half = int(reduce(fmpz.gcd, map(fmpz, theory.ranks))), Budget(timeout=budget.timeout / 2)
        match = _first_joined(
            theory, chain(_theories(theory), _named_by_ranks(theory, factor, half)), factor, half
        )
    if match is None and theory.has_gauge:
        match = _without_ranks(mutable_part(theory).with_ranks(None), budget)
        if match and theory.has_frozen:
            gauge = theory.gauge
            match = match._replace(word=[gauge[node] for node in match.word], mutable_part=True)
    return match and match._replace(aliases=tuple(_aliases(match)))


def infinite_type(quiver: Theory, budget: Budget) -> Type | None:
    """Return the named type of a connected, mutation-infinite quiver without ranks, if one is found in time."""
    if kind := _evident_type(quiver, budget):
        return kind
    if budget.spent:
        return None
    kinds = {
        str(kind): kind for kind in chain(candidates.grids(quiver.size), candidates.diagrams(quiver.size))
    }
    match = _first_joined(quiver, kinds, None, budget)
    return kinds[match.name] if match else None


def _evident_type(quiver: Theory, budget: Budget) -> Type | None:
    return candidates.evident_type(quiver) or candidates.evident_type(descend(quiver, budget)[0])


def _theories(theory: Theory) -> Iterator[str]:
    """Yield the theories of this size; among many, first those with as many arrows."""
    if theory.size > _LARGEST_SPORADIC:
        yield from candidates.common_theories(theory.size, int(theory.arrows.sum()))
    yield from candidates.theories(theory.size)


def _aliases(match: Match) -> Iterator[str]:
    target, arrows = match.target, int(match.target.arrows.sum())
    names = candidates.common_theories(target.size, arrows)
    for kind in candidates.grids(target.size):
        if str(kind) == match.name and isinstance(kind.rank, tuple):
            sides = kind.rank[0] - 1, kind.rank[1] - kind.rank[0] - 1
            names = ["(A{},A{})".format(*order) for order in sorted({sides, sides[::-1]})]
    return (name for name in names if name != match.name and _is(target, name, match.factor))


def _is(theory: Theory, name: str, factor: int | None = None) -> bool:
    other = _scaled(name, factor)
    return bool(other.matrix.sum() == theory.matrix.sum()) and other.key() == theory.key()


def _without_ranks(quiver: Theory, budget: Budget) -> Match | None:
    components = quiver.components()
    if len(components) > 1:
        return _sum(quiver, components, budget)
    names: Iterable[str] = _theories(quiver)
    if not quiver.paired:
        kind = finite.parts(quiver)[0].kind
        if isinstance(kind, Type):
            names = [str(kind)]
        elif kind is None:
            names = _infinite_names(quiver, budget)
        elif quiver.size > _LARGEST_SPORADIC:
            return None
    return _first_joined(quiver, names, None, budget)


def _infinite_names(quiver: Theory, budget: Budget) -> Iterator[str]:
    """Yield the names that a connected, mutation-infinite quiver without ranks or vector-like pairs could have."""
    size = quiver.size
    if size <= _LARGEST_SPORADIC:
        yield from candidates.common_theories(size)
    if kind := _evident_type(quiver, budget):
        yield str(kind)
        return
    yield from map(str, candidates.grids(size))
    # Some products share a class, and one that is given as it stands keeps its own name.
    products = [name for name in candidates.products(size, quiver.valued) if name.count("A") < 2]
    yield from sorted(products, key=lambda name: budget.spent or not _is(quiver, name))
    yield from candidates.common_theories(size, int(quiver.arrows.sum()))
    yield from map(str, candidates.diagrams(size))
    yield from candidates.theories(size)


def _sum(quiver: Theory, components: list[list[int]], budget: Budget) -> Match | None:
    names, word = [], []
    for nodes in components:
        match = _without_ranks(finite.piece(quiver, nodes), budget)
        if match is None:
            return None
        names.append(match.name)
        word += [nodes[k] for k in match.word]
    return _checked(quiver, " + ".join(names), None, word, budget)


def _first_joined(theory: Theory, names: Iterable[str], factor: int | None, budget: Budget) -> Match | None:
    """Search for each name that the invariants allow, in rounds of growing length, until a path is found."""
    if budget.spent:
        return None
    fingerprint = _fingerprint(theory)
    low, descent = descend(theory, budget)

    def allowed() -> Iterator[tuple[str, Theory]]:
        seen = set()
        for name in names:
            if budget.spent:
                return
            if (
                _fingerprint_of(name, factor) == fingerprint
                and (target := _scaled(name, factor)).key() not in seen
            ):
                seen.add(target.key())
                yield name, target

    left: Iterable[tuple[str, Theory]] = allowed()
    for max_states in _ROUNDS:
        undecided = []
        for name, target in left:
            if theory.key() == target.key():
                return _checked(theory, name, factor, [], budget)
            outcome = solve(low, target, max_states=max_states, timeout=budget.seconds_left)
            if outcome.word is not None:
                return _checked(theory, name, factor, descent + outcome.word, budget)
            if outcome.status == "unknown" and not budget.spent:
                undecided.append((name, target))
        left = undecided
    return None


def _checked(theory: Theory, name: str, factor: int | None, word: list[int], budget: Budget) -> Match | None:
    target = _scaled(name, factor)
    relabeling = replayed(Question(theory, target, budget), word).relabeling
    return None if relabeling is None else Match(name, factor, word, relabeling, target)


def _scaled(name: str, factor: int | None) -> Theory:
    theory = named(name)
    return theory.with_ranks([factor * rank for rank in theory.ranks] if factor and theory.ranks else None)


def _fingerprint(theory: Theory) -> Hashable:
    """Return invariants that hold for every kind of theory, and are cheap at any size."""
    return theory.ranked, tuple(theory.kinds), modular_ranks(theory.matrix - theory.matrix.T)


@lru_cache(maxsize=1 << 14)
def _fingerprint_of(name: str, factor: int | None) -> Hashable:
    return _fingerprint(_scaled(name, factor))


def _named_by_ranks(theory: Theory, factor: int, budget: Budget) -> Iterator[str]:
    """Yield the conifold and SQCD, whose names hold their ranks: at the foot of the cascade, or as given."""
    if theory.size == 2 and not theory.frozen:
        low = sorted(rank // factor for rank in descend(theory, budget)[0].ranks or ())
        yield f"conifold({to_text(low[0])},{to_text(low[1])})"
    if theory.size == 3 and len(theory.frozen) == 2 and theory.ranks:
        colors, flavors = (theory.ranks[nodes[0]] // factor for nodes in (theory.gauge, theory.frozen))
        yield from (f"SQCD({to_text(n)},{to_text(flavors)})" for n in (colors, flavors - colors) if n > 0)
