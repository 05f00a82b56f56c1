"""The parts of a record that hold a superpotential and symbolic ranks. doc/superpotentials.md describes them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

from sage_seiberg.core.integers import integer
from sage_seiberg.core.lineage import Lineage
from sage_seiberg.core.linear import is_symbolic
from sage_seiberg.core.model import Model
from sage_seiberg.core.potential import Potential, TooMuchWork
from sage_seiberg.core.theory import Theory
from sage_seiberg.formats.notation import names_of, number_text
from sage_seiberg.formats.terms import potential_of

if TYPE_CHECKING:
    from sage_seiberg.formats.records import Entry

_TERMS = ("superpotential", "terms", "w")
KEYS = frozenset({"fields", *_TERMS, "origin", "catalogue"})
_MOST_WRITTEN = 1000  # fields, and moves; past that, an exact theory is stored by its origin alone


def holding(entry: Entry, model: Model) -> Entry:
    """Return the entry with another model."""
    return entry._replace(theory=model.theory, lineage=model.lineage, linear=model.linear)


def without_ranks(entry: Entry) -> Entry:
    return holding(entry, Model.of(entry).with_ranks(None))


def check_bare(entry: Entry, format: str) -> None:
    """Refuse what a format that holds only arrows and ranks would lose. The catalogue can make its own W again."""
    model = Model.of(entry)
    if model.linear is not None:
        raise ValueError(f"the {format} format cannot hold symbolic ranks; use json or m")
    if any(model.adjoints):
        raise ValueError(f"the {format} format cannot hold adjoints; use json or m")
    if model.lineage is not None and not model.lineage.seed.catalogue:
        raise ValueError(
            f"the {format} format cannot hold a superpotential; use json or m, or without_superpotential()"
        )


def _written(potential: Potential, labels: Sequence[Hashable]) -> dict[str, Any]:
    names = names_of(potential, labels)
    return {
        "fields": {names[field]: list(ends) for field, ends in potential.ends.items()},
        "superpotential": [
            [int(c) if c in (1, -1) else number_text(c), [names[field] for field in word]]
            for word, c in sorted(potential.terms.items())
        ],
    }


def added(fields: dict[str, Any], entry: Entry) -> dict[str, Any]:
    """Return the fields of the bare quiver, with all else that the entry holds."""
    model, lineage = Model.of(entry), entry.lineage
    if model.linear is not None:
        fields = fields | {"ranks": model.linear.texts()}
    if lineage is None:
        return fields
    if any(model.adjoints):
        fields = fields | {"adjacency": lineage.potential.counts.tolist()}
    potential = None
    if not (
        model.exact and lineage.word and max(model.theory.arrows.sum(), len(lineage.word)) > _MOST_WRITTEN
    ):
        with suppress(TooMuchWork):
            potential = lineage.potential
    if potential is not None:
        fields = fields | _written(potential, entry.nodes)
    if potential is None or (lineage.word and not potential.toric and (model.exact or lineage.seed.toric)):
        origin = _written(lineage.seed, range(lineage.seed.size))
        if not lineage.seed.names:
            origin["unnamed"] = True
        fields = fields | {"origin": origin | {"moves": list(lineage.word), "order": list(lineage.order)}}
    return fields | ({"catalogue": True} if lineage.seed.catalogue else {})


def present(fields: Mapping[Any, Any]) -> bool:
    """Return whether a record has a superpotential or symbolic ranks."""
    lowered = {str(key).strip().lower(): value for key, value in fields.items()}
    ranks = lowered.get("ranks")
    texts = [rank for rank in ranks if isinstance(rank, str)] if isinstance(ranks, list) else []
    symbolic = any(is_symbolic(text) and not _is_float(text) for text in texts)
    return symbolic or "origin" in lowered or any(isinstance(lowered.get(key), str | list) for key in _TERMS)


def _is_float(text: str) -> bool:
    with suppress(ValueError):
        float(text)
        return True
    return False


def _potential(
    record: Mapping[str, Any], size: int | None, catalogue: bool
) -> tuple[Potential, tuple[Any, ...]]:
    keys = [key for key in _TERMS if key in record]
    if len(keys) != 1:
        raise ValueError(f'a theory needs one key "superpotential", and this has {len(keys)}')
    fields, nodes = record.get("fields"), range(size or 0)
    pairs = fields.values() if isinstance(fields, Mapping) else [None]
    by_position = all(isinstance(pair, list) and all(end in nodes for end in pair) for pair in pairs)
    found, labels = potential_of(record[keys[0]], fields, nodes if by_position else ())
    names = {} if record.get("unnamed") else found.names
    return Potential(found.size, found.ends, found.terms, names, catalogue), labels


def _lineage(origin: Any, size: int, catalogue: bool) -> tuple[Lineage, np.ndarray]:
    """Return the lineage that a record claims, and the arrows that it really gives."""
    if not isinstance(origin, Mapping) or not all(
        isinstance(origin.get(k), list) for k in ("moves", "order")
    ):
        raise ValueError('"origin" needs a superpotential, and the lists "moves" and "order"')
    seed = _potential(origin, size, catalogue)[0]
    moves, order = (tuple(integer(node, "a node") for node in origin[key]) for key in ("moves", "order"))
    if seed.size != size or sorted(order) != list(range(size)) or not set(moves) <= set(order):
        raise ValueError(f'"origin" must be on the nodes 0 to {size - 1}')
    lineage = Lineage(seed, moves, order)
    if seed.exact:
        return lineage, Theory.from_adjacency(seed.counts).dualize(moves).permuted(order).arrows
    return lineage, lineage.potential.counts


def read(fields: dict[str, Any], read_bare: Callable[[dict[str, Any]], Entry]) -> Entry:
    """Return the entry of a record with lower-case keys. ``read_bare`` reads those that are not ours."""
    bare = {key: value for key, value in fields.items() if key not in KEYS}
    ranks = bare.pop("ranks") if present({"ranks": bare.get("ranks")}) else None
    rows, catalogue = bare.get("adjacency"), bool(fields.get("catalogue"))
    size = len(rows) if isinstance(rows, list) else None
    lineage = counts = adjoints = None
    if fields.keys() & {*_TERMS, "fields"}:
        potential, labels = _potential(fields, size, catalogue)
        lineage, counts = Lineage(potential), potential.counts
        bare.setdefault("labels", list(labels))
        if not bare.keys() & {"adjacency", "exchange"}:
            rows, size = counts.tolist(), potential.size
        if isinstance(rows, list) and all(isinstance(row, list) and len(row) == size for row in rows):
            adjoints = [str(row[i]) for i, row in enumerate(rows)]
            bare["adjacency"] = [[*row[:i], 0, *row[i + 1 :]] for i, row in enumerate(rows)]
    if "origin" in fields:
        derived, arrows = _lineage(fields["origin"], size or 0, catalogue)
        # Where someone has edited the terms, they count, and the origin is out of date.
        if lineage is None or _agree(derived, lineage):
            lineage, counts = derived, arrows
    if counts is not None and bare.get("ranks") is None:
        bare["ranks"] = [1] * len(counts)
    if ranks is not None:
        bare["ranks"] = [1] * len(ranks)
    entry = read_bare(bare)
    if counts is not None:
        loops = counts.diagonal()
        same = (
            counts.shape == entry.theory.arrows.shape
            and (counts - np.diag(loops) == entry.theory.arrows).all()
        )
        if not same or (adjoints or ["0"] * len(loops)) != list(map(str, loops)):
            raise ValueError("the adjacency matrix does not count the massless fields of the superpotential")
    model = Model(entry.theory, lineage)
    return holding(entry, model if ranks is None else model.with_ranks(ranks))


def _agree(derived: Lineage, written: Lineage) -> bool:
    """Whether the two have the same fields and terms, in the same order."""

    def shape(potential: Potential) -> tuple[Any, ...]:
        number = {field: i for i, field in enumerate(potential.ends)}
        terms = {tuple(map(number.__getitem__, word)): c for word, c in potential.terms.items()}
        return list(potential.ends.values()), terms

    return shape(derived.potential) == shape(written.potential)
