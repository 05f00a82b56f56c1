"""Whether a class stays finite with its frozen rows. doc/types.md states the theorems."""

import random
from collections import deque
from collections.abc import Iterator
from math import gcd

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.finite import Part, parts
from sage_seiberg.proofs.surfaces import Surface, peripheral_arcs
from sage_seiberg.search.ball import Ball
from sage_seiberg.search.budget import Budget

_STATES_A_ROUND = 3000


def is_mutation_finite(theory: Theory, budget: Budget) -> bool | None:
    """Return whether the exchange matrix has a finite class; ``None`` if a frozen row outlasts the budget."""
    pieces = parts(theory)
    if any(part.kind is None for part in pieces):
        return False
    # A frozen row changes by itself on each component, and scaling it commutes with mutation.
    exchange = theory.exchange
    open_questions: deque[Iterator[bool | None]] = deque()
    for part in (part for part in pieces if not part.is_dynkin):
        rows = [[exchange[frozen][node] for node in part.nodes] for frozen in theory.frozen]
        primitive = {tuple(entry // scale for entry in row) for row in rows if (scale := gcd(*row))}
        open_questions += (_rounds(part, row, budget) for row in sorted(primitive))
    while open_questions and not budget.spent:
        answer = next(question := open_questions.popleft())
        if answer is False:
            return False
        if answer is None:
            open_questions.append(question)
    return None if open_questions else True


def _unfreezes(quiver: Theory, row: tuple[int, ...]) -> bool:
    """Return whether the row is that of one more gauge node in a mutation-finite quiver."""
    weights, exchange = quiver.weights.tolist(), quiver.exchange
    for weight in (1, 2, 3, 4) if max(map(abs, row)) <= 4 else ():
        column = [divmod(-weight * entry, d) for entry, d in zip(row, weights, strict=True)]
        if not any(rest for _, rest in column):
            rows = [[*old, entry] for old, (entry, _) in zip(exchange, column, strict=True)]
            if parts(Theory.from_exchange([*rows, [*row, 0]]))[0].kind is not None:
                return True
    return False


def _rounds(part: Part, row: tuple[int, ...], budget: Budget) -> Iterator[bool | None]:
    """Look in turn for a twist that moves the row and for the end of the class; yield ``None`` till then."""
    if _unfreezes(part.quiver, row):
        yield True
    member = Theory.from_exchange([*part.quiver.exchange, row])
    one_twist = len(part.nodes) == 2 or (isinstance(part.kind, Type) and part.kind.twist in (1, -1))
    ball, rng, untangled = Ball(member), random.Random(budget.seed), member
    while True:
        if isinstance(part.kind, Surface):
            untangled = _untangled(untangled, budget)
            if _is_peripheral(untangled):
                yield True
        member, pair = _to_a_twist(member, rng, budget)
        if pair:
            # On a pair of weight 4 or more, the two mutations have no periodic row but those that they fix.
            fixed = member.dualize(pair) == member
            if one_twist or not fixed:
                yield fixed
        yield ball.grow(budget=budget.portion(_STATES_A_ROUND)).complete or None


def _untangled(member: Theory, budget: Budget) -> Theory:
    """Mutate at the largest positive entry of the frozen row for a while, or until there is none."""
    for _ in range(10 * member.size):
        row = member.matrix[-1]
        if budget.late or not row.any():
            break
        member = member.dualize([int(row.argmax())])
    return member


def _is_peripheral(member: Theory) -> bool:
    """Return whether the frozen row is a sum of arcs that cut off polygons; a surface has finitely many."""
    if member.matrix[-1].any():
        return False
    return set(member.matrix[:, -1].nonzero()[0].tolist()) <= peripheral_arcs(member.permuted(member.gauge))


def _to_a_twist(member: Theory, rng: random.Random, budget: Budget) -> tuple[Theory, list[int]]:
    """Mutate inside a shrinking subquiver that is not of Dynkin type, down to a pair of weight 4 or more."""
    core = list(member.gauge)
    for k in rng.choices(core, k=len(core)):
        member = member.dualize([k])
    loose = rng.sample(core, len(core))
    while not budget.spent:
        if len(core) == 2:
            return member, core
        if loose:
            node = loose.pop()
            rest = [other for other in core if other != node]
            if not all(part.is_dynkin for part in parts(member.permuted(rest))):
                core = rest
        else:
            k = rng.choice(core)
            member = member.dualize([k])
            loose = [node for node in core if node == k or member.matrix[k, node] or member.matrix[node, k]]
    return member, []
