"""The commands that turn a framed quiver red."""

import math
from typing import Annotated, Any

import typer
from typer import Option

from sage_seiberg.cli.common import Exit, Json, Quiver, Seed, Timeout, load, report

Charges = Annotated[bool, Option("--c-vectors", help="List the c-vector of each step: the BPS charges.")]


def _loaded(quiver: str) -> Any:
    from sage_seiberg.core.model import Model
    from sage_seiberg.methods.sequences import check_cluster_quiver

    entry = load(quiver)
    check_cluster_quiver(Model.of(entry))
    return entry


def _sequence(quiver: str, green: bool, charges: bool, timeout: float, seed: int, as_json: bool) -> None:
    from sage_seiberg.core.integers import to_text
    from sage_seiberg.methods.sequences import find_sequence
    from sage_seiberg.search.budget import Budget
    from sage_seiberg.search.reddening import Reddening, c_vectors, mutable_quiver

    entry, budget = _loaded(quiver), Budget(None, timeout, seed)
    found = find_sequence(entry.theory, budget, green)
    answer: dict[str, Any] = dict.fromkeys(
        ["status", "reason", "nodes", "sequence", "permutation", "c_vectors"]
    )
    if not isinstance(found, Reddening):
        status, reason = ("none", found.reason) if found else ("unknown", budget.shortfall())
        report(as_json, answer | {"status": status, "reason": reason}, f"{status}: {reason}")
        raise typer.Exit(Exit.NOT_DUAL if found else Exit.UNKNOWN)
    nodes = [entry.nodes[node] for node in entry.theory.gauge]
    word, image = ([nodes[node] for node in part] for part in found)
    vectors = c_vectors(mutable_quiver(entry.theory), found.word) if word and (charges or as_json) else []
    kind = "maximal green" if green else "reddening"
    reason = f"a {kind} sequence of {len(word)} move{'s' * (len(word) != 1)} was replayed in exact integers"
    answer = dict(zip(answer, ("found", reason, nodes, word, image, vectors), strict=True))
    moved = " ".join(f"{a}->{b}" for a, b in zip(nodes, image, strict=True) if a != b)
    steps = (
        f"{step:4}. node {node}: {' '.join(map(to_text, vector))}"
        for step, (node, vector) in enumerate(zip(word, vectors, strict=False), 1)
    )
    lines = f"sequence: {' '.join(map(str, word)) or '(no moves)'}", f"permutation: {moved or 'none'}"
    report(as_json, answer, f"found: {reason}", *lines, *steps)


def green(
    quiver: Quiver, charges: Charges = False, timeout: Timeout = 20.0, seed: Seed = 0, as_json: Json = False
) -> None:
    """Find a maximal green sequence. Exit 1 means a proof that there is none."""
    _sequence(quiver, True, charges, timeout, seed, as_json)


def reddening(
    quiver: Quiver, charges: Charges = False, timeout: Timeout = 20.0, seed: Seed = 0, as_json: Json = False
) -> None:
    """Find a reddening sequence. Exit 1 means a proof that there is none."""
    _sequence(quiver, False, charges, timeout, seed, as_json)


def dt_order(quiver: Quiver, timeout: Timeout = 20.0, seed: Seed = 0, as_json: Json = False) -> None:
    """Find the order of the Donaldson-Thomas transformation."""
    from sage_seiberg.methods import sequences
    from sage_seiberg.search.budget import Budget

    order = sequences.dt_order(_loaded(quiver).theory, Budget(None, timeout, seed))
    shown = "unknown" if order is None else "infinity" if order == math.inf else order
    report(as_json, {"order": shown}, str(shown))
    if order is None:
        raise typer.Exit(Exit.UNKNOWN)


COMMANDS = green, reddening, dt_order
