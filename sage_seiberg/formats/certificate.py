"""A duality path, or a proof that there is none, as a file that anyone can check."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sage_seiberg.core.model import Model, replay
from sage_seiberg.core.theory import Labelled
from sage_seiberg.formats.files import PathLike, reading, write_text
from sage_seiberg.formats.nested import json_text, parse_json
from sage_seiberg.formats.records import Entry, check_stamp, from_record, stamp, to_record, wholes

CERTIFICATE = "sage-seiberg certificate"
_EQUIVALENCES = {Labelled.NONE: True, Labelled.ALL: False, Labelled.FROZEN: "mutable"}


class Certificate(NamedTuple):
    """The claim that ``word`` takes ``source`` where ``target_word`` takes ``target``.

    Nodes are positions. Node ``i`` at the source's end is node ``relabeling[i]`` at the target's.
    """

    source: Entry
    target: Entry
    word: Sequence[int]
    relabeling: Sequence[int]
    target_word: Sequence[int] = ()

    def verify(self) -> None:
        """Replay the claim in exact integers; raise ``ValueError`` with the cause if it is false."""
        source, target = self.source.theory, self.target.theory
        if source.size != target.size:
            raise ValueError(f"the source has {source.size} nodes and the target {target.size}")
        if sorted(self.relabeling) != list(range(source.size)):
            raise ValueError(f"the relabeling is not a permutation of 0, ..., {source.size - 1}")
        replay(
            Model.of(self.source), self.word, Model.of(self.target), True, self.target_word, self.relabeling
        )

    def to_record(self) -> dict[str, Any]:
        """The versioned record of the claim."""
        return stamp(CERTIFICATE) | {
            "word": [int(node) for node in self.word],
            "target_word": [int(node) for node in self.target_word],
            "relabeling": [int(node) for node in self.relabeling],
            "source": to_record(self.source),
            "target": to_record(self.target),
        }

    @classmethod
    def from_record(cls, record: Any) -> Certificate:
        """The inverse of :meth:`to_record`. It does not replay."""
        check_stamp(record, CERTIFICATE)
        if "proof" in record:
            raise ValueError("this certificate holds a proof that there is no path; see SearchResult.read")
        for key in cls._fields:
            if key not in record:
                raise ValueError(f'the certificate has no "{key}"')
        words = (tuple(wholes(record[key], key)) for key in ("word", "relabeling", "target_word"))
        return cls(from_record(record["source"]), from_record(record["target"]), *words)

    def write(self, path: PathLike) -> None:
        """Save the claim as JSON."""
        write_text(path, json_text(self.to_record()) + "\n")

    @classmethod
    def read(cls, path: PathLike, replay: bool = True) -> Certificate:
        """Load a certificate, and refuse a false one unless ``replay`` is off."""
        with reading(path) as text:
            certificate = cls.from_record(parse_json(text))
            if replay:
                certificate.verify()
        return certificate


class Refutation(NamedTuple):
    """The claim that a theorem parts ``source`` from ``target``. It is plain data; the theorems check it."""

    source: Entry
    target: Entry
    theorem: str
    witness: Any
    reason: str
    labelled: int

    @classmethod
    def of(cls, source: Entry, target: Entry, proof: Any, labelled: int) -> Refutation:
        return cls(source, target, proof.theorem, proof.witness, proof.reason, labelled)

    def to_record(self) -> dict[str, Any]:
        """The versioned record of the claim."""
        return stamp(CERTIFICATE) | {
            "proof": {"theorem": self.theorem, "reason": self.reason, "witness": self.witness},
            "up_to_equivalence": _EQUIVALENCES[Labelled(self.labelled)],
            "source": to_record(self.source),
            "target": to_record(self.target),
        }

    @classmethod
    def from_record(cls, record: Any) -> Refutation:
        """The inverse of :meth:`to_record`. It does not check the proof."""
        check_stamp(record, CERTIFICATE)
        for key in ("source", "target", "proof"):
            if key not in record:
                raise ValueError(f'the certificate has no "{key}"')
        if "word" in record:
            raise ValueError("the certificate claims both a path and a proof that there is none")
        proof, equivalence = record["proof"], record.get("up_to_equivalence", True)
        if not (isinstance(proof, dict) and isinstance(proof.get("theorem"), str)):
            raise ValueError('the "proof" of the certificate must name a "theorem"')
        if not isinstance(equivalence, bool | str):
            raise ValueError('"up_to_equivalence" must be true, false or "mutable"')
        ends = from_record(record["source"]), from_record(record["target"])
        reason = str(proof.get("reason", ""))
        return cls(*ends, proof["theorem"], proof.get("witness"), reason, Labelled.of(equivalence))

    def write(self, path: PathLike) -> None:
        """Save the claim as JSON."""
        write_text(path, json_text(self.to_record()) + "\n")


def read_certificate(path: PathLike) -> Certificate | Refutation:
    """Load a certificate of either kind, without checking its claim."""
    with reading(path) as text:
        record = parse_json(text)
        kind = Refutation if isinstance(record, dict) and "proof" in record else Certificate
        return kind.from_record(record)
