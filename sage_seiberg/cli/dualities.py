"""The commands that search, replay, sort and convert quivers."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from sage_seiberg.cli.common import (
    Exit,
    Jobs,
    Json,
    NoRanks,
    Quiver,
    Quivers,
    Seed,
    Timeout,
    given,
    load,
    load_all,
    report,
)
from sage_seiberg.methods.registry import METHODS, pathfinder

if TYPE_CHECKING:
    from sage_seiberg.formats import Certificate, Entry

Method = Annotated[str, Option(help=f"One of {', '.join(METHODS)}.")]
_STEPS_SHOWN = 30


def _spelled(entry: Entry, word: Sequence[int]) -> list[Hashable]:
    nodes = entry.nodes
    return [nodes[node] for node in word]


def _words(labels: Sequence[Hashable]) -> str:
    return " ".join(map(str, labels)) or "(no moves)"


def _claim(certificate: Certificate) -> dict[str, Any]:
    """A certificate in the user's labels. The relabelling follows the source's order of nodes."""
    source, target = certificate.source, certificate.target
    return {
        "path": _spelled(source, certificate.word),
        "path_from_target": _spelled(target, certificate.target_word),
        "relabeling": _spelled(target, certificate.relabeling),
    }


def _claim_lines(certificate: Certificate) -> list[str]:
    claim = _claim(certificate)
    lines = [f"path: {_words(claim['path'])}"]
    if certificate.target_word:
        lines.append(f"path from the target: {_words(claim['path_from_target'])}")
    moved = [
        f"{a}->{b}" for a, b in zip(certificate.source.nodes, claim["relabeling"], strict=True) if a != b
    ]
    return [*lines, f"relabeling: {' '.join(moved) or 'none'}"]


def _rank_lines(entry: Entry, word: Sequence[int]) -> list[str]:
    """The change of rank at each of the first steps."""
    from sage_seiberg.core.integers import brief

    theory, lines = entry.theory, []
    for step, node in enumerate(word[:_STEPS_SHOWN] if theory.ranked else (), 1):
        old, theory = theory.matrix[node, node], theory.dualize([node])
        lines.append(
            f"{step:4}. node {entry.nodes[node]}: rank {brief(old)} -> {brief(theory.matrix[node, node])}"
        )
    return [*lines, "      ..."] if lines and len(word) > _STEPS_SHOWN else lines


def _check_ranks(entries: list[Entry]) -> None:
    names = {entry.theory.ranked: entry.name for entry in entries}
    if len(names) > 1:
        raise ValueError(f"{names[True]} has ranks and {names[False]} has none; add --no-ranks to drop them")


def _aligned(target: Entry, source: Entry) -> Entry:
    """List the target's nodes in the source's order, so that equal positions mean equal labels."""
    if set(source.nodes) != set(target.nodes):
        raise ValueError("--labelled needs two quivers with the same node labels")
    order = [target.nodes.index(label) for label in source.nodes]
    return target._replace(theory=target.theory.permuted(order), labels=source.labels)


def path(
    source: Quiver,
    target: Quiver,
    method: Method = "auto",
    shortest: Annotated[bool, Option("--shortest", help="Prove that the path is a least one.")] = False,
    labelled: Annotated[bool, Option("--labelled", help="Allow no relabelling at the end.")] = False,
    common_dual: Annotated[
        bool, Option("--common-dual", help="Also accept moves from the target, where duality is directed.")
    ] = False,
    no_ranks: NoRanks = False,
    max_states: Annotated[int | None, Option(help="Quivers to build before giving up.")] = None,
    timeout: Timeout = 20.0,
    seed: Seed = 0,
    jobs: Jobs = 1,
    checkpoints: Annotated[
        Path | None, Option(help="Your weights, for guided or the paper's methods.")
    ] = None,
    certificate: Annotated[Path | None, Option(help="Save the path to this file, for verify.")] = None,
    as_json: Json = False,
) -> None:
    """Find the dualities that turn one quiver into another."""
    from sage_seiberg.formats import Certificate
    from sage_seiberg.formats.atomic import destination
    from sage_seiberg.methods.solve import relate, solve

    start, end = load(source, no_ranks), load(target, no_ranks)
    _check_ranks([start, end])
    if labelled:
        end = _aligned(end, start)
    if certificate:
        destination(certificate)
    options: dict[str, Any] = {
        "method": pathfinder(method, checkpoints),
        "shortest": shortest,
        "up_to_equivalence": not labelled,
        "max_states": max_states,
        "timeout": timeout,
        "seed": seed,
        "n_jobs": jobs,
    }
    pair = start.theory, end.theory
    outcome, target_word = relate(*pair, **options) if common_dual else (solve(*pair, **options), [])
    answer: dict[str, Any] = {"status": outcome.status, "reason": outcome.reason}
    answer |= dict.fromkeys(["path", "path_from_target", "relabeling"])
    lines = [f"{outcome.status.replace('_', ' ')}: {outcome.reason}"]
    if outcome.word is not None and outcome.relabeling is not None:
        found = Certificate(start, end, outcome.word, outcome.relabeling, target_word)
        answer |= _claim(found)
        lines += _claim_lines(found) + _rank_lines(start, outcome.word)
        if certificate:
            found.write(certificate)
    report(as_json, answer | {"explored": outcome.explored, "expanded": outcome.expanded}, *lines)
    raise typer.Exit(Exit[outcome.status.upper()])


def verify(
    certificate: Annotated[Path, Argument(help="A file from path --certificate or DualityPath.write.")],
    as_json: Json = False,
) -> None:
    """Replay a saved path in exact integers."""
    from sage_seiberg.formats import Certificate

    claim = Certificate.read(certificate, replay=False)
    try:
        claim.verify()
    except ValueError as error:
        report(as_json, {"status": "false", "reason": str(error)}, f"false certificate: {error}")
        raise typer.Exit(Exit.FALSE_CERTIFICATE) from None
    reason = "the certificate was replayed in exact integers"
    report(
        as_json, {"status": "dual", "reason": reason} | _claim(claim), f"dual: {reason}", *_claim_lines(claim)
    )


def classify(
    quivers: Quivers,
    method: Method = "auto",
    no_ranks: NoRanks = False,
    max_states: Annotated[int | None, Option(help="Quivers to build for each pair that is searched.")] = None,
    timeout: Annotated[float, Option(help="Seconds for each group that shares its invariants.")] = 20.0,
    seed: Seed = 0,
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Sort quivers into duality classes."""
    from sage_seiberg.analysis.classify import classify as sort

    entries = load_all(quivers, no_ranks)
    _check_ranks(entries)
    theories = [entry.theory for entry in entries]
    found = sort(theories, jobs, method, timeout=timeout, seed=seed, **given(max_states=max_states))
    names = [str(entry.name) for entry in entries]
    lines = [f"class {i}: {', '.join(names[j] for j in members)}" for i, members in enumerate(found.classes)]
    lines += [f"undecided: classes {first} and {second}" for first, second in found.undecided]
    if len(found.classes) > 1 and not found.undecided:
        lines.append("all classes are proved distinct")
    answer: dict[str, Any] = {
        "names": names,
        "classes": found.classes,
        "undecided": [*map(list, found.undecided)],
    }
    if as_json:
        answer["links"] = [
            {"path": _spelled(entries[i], word), "joins": j, "its_path": _spelled(entries[j], other_word)}
            for i, word, j, other_word in map(found.link, range(len(entries)))
        ]
    report(as_json, answer, *lines)
    if found.undecided:
        raise typer.Exit(Exit.UNKNOWN)


def identify(
    quiver: Quiver, no_ranks: NoRanks = False, timeout: Timeout = 10.0, as_json: Json = False
) -> None:
    """Name the catalogue theory or mutation type that a quiver is dual to."""
    from sage_seiberg.analysis.identify import identify as find_name
    from sage_seiberg.core.integers import brief

    entry = load(quiver, no_ranks)
    match = find_name(entry.theory, timeout)
    if match is None:
        reason = "no path to a catalogue theory was found, which proves nothing"
        report(as_json, {"status": "unknown", "name": None, "reason": reason}, f"unknown: {reason}")
        raise typer.Exit(Exit.UNKNOWN)
    word = _spelled(entry, match.word)
    answer = {"status": "dual", "name": match.name, "aliases": match.aliases, "rank_factor": match.factor}
    title = " = ".join([match.name, *match.aliases])
    if match.factor is None and entry.theory.ranked:
        title += ", by its arrows alone"
    elif match.factor and match.factor > 1:
        title += f", with ranks times {brief(match.factor)}"
    report(as_json, answer | {"path": word, "relabeling": match.relabeling}, title, f"path: {_words(word)}")


def convert(
    quivers: Quivers,
    output: Annotated[
        Path | None, Option("--output", "-o", help="The file to write, instead of printing.")
    ] = None,
    format: Annotated[
        str | None, Option(help="json, authors, csv, tsv, txt, m or qmu; by default the output's suffix.")
    ] = None,
    dualize: Annotated[str, Option(help="Nodes to dualize first, as in 0,2,1.", show_default=False)] = "",
    no_ranks: NoRanks = False,
) -> None:
    """Write quivers, or their duals, in another format."""
    from sage_seiberg import formats

    word = [label.strip() for label in dualize.split(",")] if dualize else []
    entries = [_dualized(entry, word) if word else entry for entry in load_all(quivers, no_ranks)]
    if output:
        formats.write(output, entries, format)
    else:
        print(formats.dumps(entries, format or "json"), end="")


def _dualized(entry: Entry, word: list[str]) -> Entry:
    from sage_seiberg.core.theory import ForbiddenMove

    positions = {str(label): node for node, label in enumerate(entry.nodes)}
    for label in word:
        if label not in positions:
            raise ValueError(f"{entry.name} has no node {label!r}")
    try:
        theory = entry.theory.dualize([positions[label] for label in word])
    except ForbiddenMove as error:
        raise ForbiddenMove(error.step, word[error.step], error.cause) from None
    return entry._replace(theory=theory, name=f"a dual of {entry.name}")


COMMANDS = path, verify, classify, identify, convert
