"""Which catalogue theory or mutation type a theory is: list those of its size, filter them, find a path."""

from collections.abc import Hashable, Iterable, Iterator
from functools import lru_cache
from itertools import chain
from math import gcd, isqrt
from typing import NamedTuple

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import named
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
_FIRST_INFINITE = {"E": 10, "DE": 6, "BE": 5, "CE": 5}
_SPORADIC = {2: "conifold", 3: "Q9 Q10 Q11 Markov", 4: "F0 Q4 Q5 Q6 Q7 Q8", 7: "Q13 Q14", 11: "C3/Delta27"}


class Match(NamedTuple):
    """After ``word``, node i of the theory is node ``relabeling[i]`` of ``target``.

    The target is ``named(name)`` with its ranks times ``factor``. If ``factor`` is ``None``, the match and
    its word are about the arrows alone. ``aliases`` are other names of the target.
    """

    name: str
    factor: int | None
    word: list[int]
    relabeling: list[int]
    target: Theory
    aliases: tuple[str, ...] = ()


def identify(theory: Theory, timeout: float | None = DEFAULT_TIMEOUT) -> Match | None:
    """Return a name with a replayed path to it, with the ranks if possible. ``None`` proves nothing."""
    budget = Budget(timeout=timeout)
    match = None
    if theory.ranks and not any(theory.anomalies()):
        factor, half = gcd(*theory.ranks), Budget(timeout=budget.timeout / 2)
        names = chain(_theories(theory.size), _named_by_ranks(theory, factor, half))
        match = _first_joined(theory, names, factor, half)
    match = match or _without_ranks(theory.with_ranks(None), budget)
    if match is None:
        return None
    others = (name for name in _common_theories(theory.size) if name != match.name)
    same = (name for name in others if _scaled(name, match.factor).key() == match.target.key())
    return match._replace(aliases=tuple(same))


def infinite_type(quiver: Theory, budget: Budget) -> Type | None:
    """Return the named type that a path joins to a connected, mutation-infinite quiver without ranks."""
    kinds = {str(kind): kind for kind in _infinite_types(quiver.size)}
    match = _first_joined(quiver, kinds, None, budget)
    return kinds[match.name] if match else None


def _without_ranks(quiver: Theory, budget: Budget) -> Match | None:
    if quiver.frozen:
        return None
    components = quiver.components()
    if len(components) > 1:
        return _sum(quiver, components, budget)
    names: Iterable[str] = _theories(quiver.size)
    if not quiver.paired:
        kind = finite.parts(quiver)[0].kind
        if isinstance(kind, Type):
            return _first_joined(quiver, [str(kind)], None, budget)
        if kind is None:
            types = map(str, _infinite_types(quiver.size))
            names = chain(_common_theories(quiver.size), types, _rare_theories(quiver.size))
    return _first_joined(quiver, names, None, budget)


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

    candidates: Iterable[tuple[str, Theory]] = allowed()
    for max_states in _ROUNDS:
        undecided = []
        for name, target in candidates:
            if theory.key() == target.key():
                return _checked(theory, name, factor, [], budget)
            outcome = solve(low, target, max_states=max_states, timeout=budget.seconds_left)
            if outcome.word is not None:
                return _checked(theory, name, factor, descent + outcome.word, budget)
            if outcome.status == "unknown" and not budget.spent:
                undecided.append((name, target))
        candidates = undecided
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


def _theories(size: int) -> Iterator[str]:
    return chain(_common_theories(size), _rare_theories(size))


def _common_theories(size: int) -> list[str]:
    names = [f"dP{size - 3}"] * (3 <= size <= 11) + _SPORADIC.get(size, "").split()
    names += [f"C3/Z{size}"] * (size >= 3)
    names += [f"Y({size // 2},{q})" for q in range(size // 2 + 1) if size % 2 == 0 and (size, q) != (2, 1)]
    return names + [f"C3/Z{size // a}xZ{a}" for a in range(2, isqrt(size) + 1) if size % a == 0]


def _rare_theories(size: int) -> Iterator[str]:
    """Yield every abelian orbifold and every L^{a,b,c} without adjoints."""
    for a in (a for a in range(1, isqrt(size) + 1) if size % (a * a) == 0):
        # The characters are Z^2 modulo a lattice: a times the kernel of (x, y) modulo m.
        b, m = size // a, size // (a * a)
        for x, y in ((x, y) for x in range(1, m + 1) if m % x == 0 for y in range(m) if gcd(x, y) == 1):
            u = -pow(y, -1, x)
            v = (1 + u * y) // x
            big, small = (x % b, y % b, -(x + y) % b), (u % a, v % a, -(u + v) % a)
            if (0, 0) not in zip(big, small, strict=True):
                yield (f"C3/Z{b}{big}" if a == 1 else f"C3/Z{b}xZ{a}{big}{small}").replace(" ", "")
    for a in range(1, size // 2):
        yield from (f"L({a},{size - a},{c})" for c in range(a + 1, size // 2 + 1) if gcd(a, size, c) == 1)


def _named_by_ranks(theory: Theory, factor: int, budget: Budget) -> Iterator[str]:
    """Yield the conifold and SQCD, whose names hold their ranks: at the foot of the cascade, or as given."""
    if theory.size == 2 and not theory.frozen:
        low = sorted(rank // factor for rank in descend(theory, budget)[0].ranks or ())
        yield f"conifold({to_text(low[0])},{to_text(low[1])})"
    if theory.size == 3 and len(theory.frozen) == 2 and theory.ranks:
        colors, flavors = (theory.ranks[nodes[0]] // factor for nodes in (theory.gauge, theory.frozen))
        yield from (f"SQCD({to_text(n)},{to_text(flavors)})" for n in (colors, flavors - colors) if n > 0)


def _infinite_types(size: int) -> Iterator[Type]:
    """Yield Sage's mutation-infinite types on ``size`` nodes, each under the name that Sage prefers."""
    for rows in range(2, isqrt(size) + 1):
        if size % rows == 0 and size >= 12:
            yield Type("GR", (rows + 1, rows + size // rows + 2))
    side = isqrt(2 * size)
    if side >= 5 and side * (side + 1) == 2 * size:
        yield Type("TR", side)
    yield from (Type(letter, size) for letter, least in _FIRST_INFINITE.items() if size >= least)
    yield from (Type("AE", (p, size - 1 - p)) for p in range(1, (size + 1) // 2))
    for p in range(2, size):
        for q in range(p, (size + 2 - p) // 2 + 1):
            r = size + 2 - p - q
            if q * r + p * r + p * q < p * q * r and (p, q) != (2, 3):
                yield Type("T", (p, q, r))
