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
    check_output,
    load_all,
    report,
)
from sage_seiberg.methods.registry import METHODS, pathfinder

if TYPE_CHECKING:
    from sage_seiberg.formats import Certificate, Entry

Method = Annotated[str, Option(help=f"One of {', '.join(METHODS)}.")]
Bare = Annotated[bool, Option("--bare", help="Drop superpotentials: every vector-like pair is massive.")]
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
    from sage_seiberg.core.model import Model

    model, lines = Model.of(entry), []
    for step, node in enumerate(word[:_STEPS_SHOWN] if model.ranks else (), 1):
        before, model = model, model.dualize([node])
        old, new = ((str if model.linear else brief)((end.ranks or ())[node]) for end in (before, model))
        lines.append(f"{step:4}. node {entry.nodes[node]}: rank {old} -> {new}")
    return [*lines, "      ..."] if lines and len(word) > _STEPS_SHOWN else lines


def _conditions(entry: Entry, word: Sequence[int]) -> list[str]:
    """The inequalities under which symbolic ranks stay positive."""
    from sage_seiberg.core.model import Model

    return [entry.linear.inequality(form) for form in Model.of(entry).conditions(word)]


def _check_ranks(entries: list[Entry]) -> None:
    names = {entry.theory.ranked or entry.linear is not None: entry.name for entry in entries}
    if len(names) > 1:
        raise ValueError(f"{names[True]} has ranks and {names[False]} has none; add --no-ranks to drop them")


def _loaded(arguments: list[str], no_ranks: bool, bare: bool, only_one: bool = False) -> list[Entry]:
    from sage_seiberg.core.model import Model
    from sage_seiberg.formats.extras import holding

    entries = load_all(arguments, no_ranks, only_one)
    return [holding(entry, Model.of(entry).without_superpotential()) if bare else entry for entry in entries]


def _aligned(target: Entry, source: Entry, every: bool) -> Entry:
    """Put the target's frozen nodes, or every node, where the source has their labels."""
    from sage_seiberg.core.model import Model
    from sage_seiberg.formats.extras import holding

    ours, theirs = (
        {label for node, label in enumerate(entry.nodes) if every or not entry.theory.weights[node]}
        for entry in (source, target)
    )
    if not every and (len(ours), source.theory.size) != (len(theirs), target.theory.size):
        return target  # a theorem parts them
    if ours != theirs:
        which = ("--labelled", "node") if every else ("--mutable", "frozen")
        raise ValueError("{} needs two quivers with the same {} labels".format(*which))
    rest = iter(target.theory.gauge)
    order = [target.nodes.index(label) if label in ours else next(rest) for label in source.nodes]
    return holding(target, Model.of(target).permuted(order))._replace(labels=tuple(_spelled(target, order)))


def path(
    source: Quiver,
    target: Quiver,
    method: Method = "auto",
    shortest: Annotated[bool, Option("--shortest", help="Prove that the path is a least one.")] = False,
    labelled: Annotated[bool, Option("--labelled", help="Allow no relabelling at the end.")] = False,
    mutable: Annotated[bool, Option("--mutable", help="Relabel only the nodes that are not frozen.")] = False,
    common_dual: Annotated[
        bool, Option("--common-dual", help="Also accept moves from the target, where duality is directed.")
    ] = False,
    no_ranks: NoRanks = False,
    bare: Bare = False,
    max_states: Annotated[int | None, Option(help="Quivers to build before giving up.")] = None,
    timeout: Timeout = 20.0,
    seed: Seed = 0,
    jobs: Jobs = 1,
    checkpoints: Annotated[
        Path | None, Option(help="Your weights, for guided or the paper's methods.")
    ] = None,
    certificate: Annotated[
        Path | None, Option(help="Save the path, or the proof that there is none, for verify.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Find the dualities that turn one quiver into another."""
    from sage_seiberg.core.model import Model
    from sage_seiberg.core.theory import Labelled
    from sage_seiberg.formats.certificate import Certificate, Refutation
    from sage_seiberg.formats.extras import holding
    from sage_seiberg.potentials.decide import decide

    check_output(certificate, [source, target])
    start, end = _loaded([source, target], no_ranks, bare, only_one=True)
    _check_ranks([start, end])
    if labelled or mutable:
        end = _aligned(end, start, labelled)
    options: dict[str, Any] = {
        "method": method if checkpoints is None else pathfinder(method, checkpoints),
        "shortest": shortest,
        "up_to_equivalence": not labelled and ("mutable" if mutable else True),
        "max_states": max_states,
        "timeout": timeout,
        "seed": seed,
        "n_jobs": jobs,
    }
    outcome, model, target_word = decide(Model.of(start), Model.of(end), common_dual, **options)
    start = holding(start, model)
    answer: dict[str, Any] = {"status": outcome.status, "reason": outcome.reason, "stage": outcome.stage}
    answer |= dict.fromkeys(["path", "path_from_target", "relabeling"])
    lines = [f"{outcome.status.replace('_', ' ')}: {outcome.reason}"]
    if outcome.word is not None and outcome.relabeling is not None:
        found = Certificate(start, end, outcome.word, outcome.relabeling, target_word)
        answer |= _claim(found)
        lines += _claim_lines(found) + _rank_lines(start, outcome.word)
        if start.linear:
            answer["conditions"] = _conditions(start, outcome.word)
            lines += [f"if {condition}" for condition in answer["conditions"]]
        if certificate:
            found.write(certificate)
    elif certificate and outcome.proof is not None:
        Refutation.of(start, end, outcome.proof, Labelled.of(options["up_to_equivalence"])).write(certificate)
    report(as_json, answer | {"explored": outcome.explored, "expanded": outcome.expanded}, *lines)
    raise typer.Exit(Exit[outcome.status.upper()])


def verify(
    certificate: Annotated[Path, Argument(help="A file from path --certificate, or from a result's write.")],
    timeout: Timeout = 20.0,
    as_json: Json = False,
) -> None:
    """Replay a saved path, or derive a saved proof anew."""
    from sage_seiberg.core.potential import TooMuchWork
    from sage_seiberg.core.theory import TooManyDigits
    from sage_seiberg.formats.certificate import Refutation, read_certificate
    from sage_seiberg.search.budget import Budget

    claim, budget = read_certificate(certificate), Budget(timeout=timeout)
    try:
        if isinstance(claim, Refutation):
            from sage_seiberg.potentials.refutations import rederived

            reason = rederived(claim, budget).reason
            report(as_json, {"status": "not_dual", "reason": reason}, f"not dual: {reason}")
            raise typer.Exit(Exit.NOT_DUAL)
        claim.verify()
    except TooManyDigits, TooMuchWork:
        raise
    except ValueError as error:
        if isinstance(claim, Refutation) and budget.late:
            report(as_json, {"status": "unknown", "reason": str(error)}, f"unknown: {error}")
            raise typer.Exit(Exit.UNKNOWN) from None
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
    bare: Bare = False,
    max_states: Annotated[int | None, Option(help="Quivers to build for each pair that is searched.")] = None,
    timeout: Annotated[float, Option(help="Seconds for each group that shares its invariants.")] = 20.0,
    seed: Seed = 0,
    jobs: Jobs = 1,
    as_json: Json = False,
) -> None:
    """Sort quivers into duality classes."""
    from sage_seiberg.analysis.theory_classes import classify as sort
    from sage_seiberg.core.model import Model

    entries = _loaded(quivers, no_ranks, bare)
    _check_ranks(entries)
    found = sort(list(map(Model.of, entries)), jobs, method, max_states, timeout, seed)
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
    quiver: Quiver,
    no_ranks: NoRanks = False,
    bare: Bare = False,
    timeout: Timeout = 10.0,
    as_json: Json = False,
) -> None:
    """Name the catalogue theory or mutation type that a quiver is dual to."""
    from sage_seiberg.analysis import geometries
    from sage_seiberg.analysis.identify import Match
    from sage_seiberg.analysis.identify import identify as by_arrows
    from sage_seiberg.core.integers import brief
    from sage_seiberg.core.model import Model

    (entry,) = _loaded([quiver], no_ranks, bare, only_one=True)
    model = Model.of(entry)
    match: geometries.Named | Match | None
    if not geometries.goes_by_arrows(model):
        match = geometries.identify(model, timeout)
    elif (match := by_arrows(entry.theory, timeout)) and match.factor is None:
        match = (
            geometries.with_branes(model, [match.name, *match.aliases], match.word, match.relabeling) or match
        )
    if match is None:
        reason = "no path to a catalogue theory was found, which proves nothing"
        report(as_json, {"status": "unknown", "name": None, "reason": reason}, f"unknown: {reason}")
        raise typer.Exit(Exit.UNKNOWN)
    word = _spelled(entry, match.word)
    answer: dict[str, Any] = {
        "status": "dual",
        "name": match.name,
        "aliases": match.aliases,
        "rank_factor": match.factor,
    }
    title = " = ".join([match.name, *match.aliases])
    if match.factor is None and isinstance(match, geometries.Named) and match.own_ranks:
        answer["ranks"] = list(map(str, match.target.ranks or ()))
        title += f", with {geometries.ranks_text(match.target)}"
    elif match.factor is None and model.ranks:
        title += ", by its arrows alone"
    elif match.factor and match.factor > 1:
        title += f", with ranks times {brief(match.factor)}"
    answer["mutable_part"] = match.mutable_part
    if match.mutable_part:
        title = f"the mutable part is {title}"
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
    bare: Bare = False,
) -> None:
    """Write quivers, or their duals, in another format."""
    from sage_seiberg import formats

    check_output(output, quivers)
    word = [label.strip() for label in dualize.split(",")] if dualize else []
    entries = [_dualized(entry, word) if word else entry for entry in _loaded(quivers, no_ranks, bare)]
    if output:
        formats.write(output, entries, format)
    else:
        print(formats.dumps(entries, format or "json"), end="")


def _dualized(entry: Entry, word: list[str]) -> Entry:
    from sage_seiberg.core.model import Model
    from sage_seiberg.core.theory import ForbiddenMove
    from sage_seiberg.formats.extras import holding

    positions = {str(label): node for node, label in enumerate(entry.nodes)}
    for label in word:
        if label not in positions:
            raise ValueError(f"{entry.name} has no node {label!r}")
    try:
        model = Model.of(entry).dualize([positions[label] for label in word])
    except ForbiddenMove as error:
        raise ForbiddenMove(error.step, word[error.step], error.cause) from None
    return holding(entry, model)._replace(name=f"a dual of {entry.name}")


COMMANDS = path, verify, classify, identify, convert
