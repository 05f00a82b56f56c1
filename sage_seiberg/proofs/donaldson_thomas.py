"""Parting two plain quivers by their reddening sequences, and by the Donaldson-Thomas maps that those give."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from sage_seiberg.core.theory import Theory
from sage_seiberg.proofs.criteria import REDDENING
from sage_seiberg.proofs.dossier import Dossier, Pair
from sage_seiberg.proofs.effort import Effort
from sage_seiberg.proofs.obstructions import Obstruction, describe, obstruction
from sage_seiberg.proofs.twist import Growth, Twist
from sage_seiberg.proofs.witness import Unfounded, fields, items, member, number, numbers, require
from sage_seiberg.search.budget import Budget
from sage_seiberg.search.maximal_green import shortened
from sage_seiberg.search.reddening import checked, reddening_rounds

_NAMES = "first", "second"
_SMALL = 12  # nodes, up to which the searches get more rounds
_WORK = 400_000  # additions for the order of one map, or for its growth
_MOST_TURNS = 2000
_GROWTH_NODES = 48


class _Sequence(NamedTuple):
    """``witness`` is a word to a member of the class, and a reddening sequence of that member."""

    witness: list[list[int]]
    twist: Twist


def _twist(quiver: Theory, witness: Any, budget: Budget) -> Twist:
    path, word = items(witness, 2)
    start = member(quiver, path, budget)
    found = checked(start, numbers(word, start.size), budget)
    if found is None:
        raise Unfounded
    return Twist(start, *found, budget)


def _status(dossier: Dossier) -> _Sequence | Obstruction | None:
    low, budget = dossier.theory, dossier.budget
    # A quiver as a person built it peels better than one that has descended.
    start, path = (dossier.root, []) if dossier.root.complexity <= 2 * low.complexity else (low, dossier.word)
    search = reddening_rounds(start, budget)
    for effort in range(4 if low.size <= _SMALL else 2):
        if found := next(search, None):
            found = shortened(start, found, budget) if start.size <= _GROWTH_NODES else found
            with suppress(Unfounded):
                return _Sequence([path, found.word], Twist(start, *found, budget))
        if proof := obstruction(dossier.root, dossier.word, low, REDDENING, effort, budget):
            return proof
    return None


def obstruction_of(dossier: Dossier) -> Obstruction | None:
    found = dossier.find(_status)
    return found if isinstance(found, Obstruction) else None


def _statuses(pair: Pair, effort: Effort) -> list[Any]:
    """Return what is known of both sides, or nothing."""
    lows = pair.plain(effort)
    return [low.find(_status) for low in lows] if lows and all(low.find(_status) for low in lows) else []


def _turns(twist: Twist) -> int:
    return min(_WORK // twist.work, _MOST_TURNS)


def _order(dossier: Dossier) -> int | None:
    twist = dossier.find(_status).twist
    return twist.order(min(_turns(twist), 4 * twist.size + 64))


def _growth(dossier: Dossier) -> Growth | None:
    twist = dossier.find(_status).twist
    return twist.find_growth(_turns(twist)) if twist.size <= _GROWTH_NODES else None


def _sequences(pair: Pair, effort: Effort) -> list[Any] | None:
    found = _statuses(pair, effort)
    return [side.witness for side in found] if [type(side) for side in found] == [_Sequence] * 2 else None


def _twists(pair: Pair, sequences: Any) -> list[Twist]:
    return [_twist(*side, pair.budget) for side in zip(pair.quivers, items(sequences, 2), strict=True)]


def existence_witnesses(pair: Pair, effort: Effort) -> Iterator[Any]:
    found = _statuses(pair, effort)
    for side in range(len(found)):
        if isinstance(found[side], _Sequence) and isinstance(found[1 - side], Obstruction):
            yield {"side": side, "sequence": found[side].witness, "obstruction": found[1 - side].witness}


def by_existence(pair: Pair, witness: Any) -> str | None:
    side, sequence, proof = fields(witness, "side", "sequence", "obstruction")
    _twist(pair.quivers[number(side, 2)], sequence, pair.budget)
    found = describe(pair.quivers[1 - side], REDDENING, proof, pair.budget)
    return found and pair.bare(
        f"the {_NAMES[side]} has a reddening sequence; the {_NAMES[1 - side]} has none, as it {found}"
    )


def order_witnesses(pair: Pair, effort: Effort) -> Iterator[Any]:
    if sequences := _sequences(pair, effort):
        ours, theirs = (low.find(_order) for low in pair.plain(effort) or ())
        if ours != theirs:
            yield {"sequences": sequences, "turns": max(ours or 0, theirs or 0)}


def by_order(pair: Pair, witness: Any) -> str | None:
    sequences, turns = fields(witness, "sequences", "turns")
    turns = number(turns, _MOST_TURNS + 1)
    ours, theirs = (
        twist.order(turns, patient=True) or f"more than {turns}" for twist in _twists(pair, sequences)
    )
    if ours == theirs:
        return None
    return pair.bare(f"their Donaldson-Thomas maps have different orders: {ours} against {theirs}")


def _difference(growths: list[Growth]) -> str | None:
    rates = [growth.rate for growth in growths]
    if not rates[0].overlaps(rates[1]):
        digits = next((d for d in (6, 12) if len({rate.str(d, radius=False) for rate in rates}) > 1), 30)
        ours, theirs = (rate.str(digits, radius=False) for rate in rates)
        return f"their Donaldson-Thomas maps grow at different rates: {ours} against {theirs}"
    ours, theirs = (growth.least_period for growth in growths)
    if ours and theirs and ours != theirs:
        return f"their Donaldson-Thomas maps grow linearly, with different periods: {ours} against {theirs}"
    return None


def growth_witnesses(pair: Pair, effort: Effort) -> Iterator[Any]:
    sequences, lows = _sequences(pair, effort), pair.plain(effort)
    if sequences and lows and all(not low.find(_order) and low.find(_growth) for low in lows):
        growths = [low.find(_growth) for low in lows]
        if _difference(growths):
            yield {"sequences": sequences, "signs": [[growth.start, growth.period] for growth in growths]}


def by_growth(pair: Pair, witness: Any) -> str | None:
    sequences, signs = fields(witness, "sequences", "signs")
    require(pair.quivers[0].size <= _GROWTH_NODES)
    twists, growths = _twists(pair, sequences), []
    for twist, pattern in zip(twists, items(signs, 2), strict=True):
        start, period = (number(turns, _MOST_TURNS) for turns in items(pattern, 2))
        if not period or (growth := twist.growth(start, period)) is None:
            return None
        growths.append(growth)
    reason = _difference(growths)
    return reason and pair.bare(reason)
