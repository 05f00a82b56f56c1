"""What a search returns, and the errors that carry it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Self

from sage_seiberg.core.stored import Stored
from sage_seiberg.face.paths import DualityPath
from sage_seiberg.formats.certificate import Refutation, read_certificate
from sage_seiberg.formats.files import PathLike
from sage_seiberg.methods.answers import Outcome
from sage_seiberg.search.budget import DEFAULT_TIMEOUT, Budget

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver
    from sage_seiberg.proofs.proof import Proof


class SearchResult(Stored):
    r"""
    The answer of :meth:`~sage_seiberg.SeibergQuiver.find_dual_path`, or of ``find_dual``.

    As a condition it is true for ``'dual'`` and false for ``'not_dual'``. For ``'unknown'`` it raises
    :class:`UndecidedError`, so that giving up is never taken for "no".

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: Q = theories.del_pezzo(0)
        sage: result = Q.find_dual_path(Q.seiberg_dual(0), up_to_equivalence=False); result
        Dual by a path of length 1: [0]
        sage: bool(result)
        True
    """

    __slots__ = ("_outcome", "_path", "_source", "_target")

    def __init__(self, source: SeibergQuiver, target: Any, outcome: Outcome) -> None:
        self._source, self._target, self._outcome = source, target, outcome
        self._path: DualityPath | None = None

    @property
    def status(self) -> str:
        r"""
        ``'dual'`` (a path was replayed), ``'not_dual'`` (a theorem says so) or ``'unknown'``.

        EXAMPLES::

            sage: ClusterQuiver(['A', 6]).find_dual_path(['E', 6]).status
            'not_dual'
        """
        return self._outcome.status

    @property
    def path(self) -> DualityPath | None:
        r"""
        The :class:`.DualityPath` if the status is ``'dual'``, and otherwise ``None``.

        EXAMPLES::

            sage: ClusterQuiver(['A', 3]).find_dual_path(DiGraph([(0, 1), (2, 1)])).path
            Duality path of length 0: []
        """
        outcome = self._outcome
        if self._path is None and outcome.word is not None and outcome.relabeling is not None:
            self._path = DualityPath._unchecked(self._source, outcome.word, self._target, outcome.relabeling)
        return self._path

    @property
    def reason(self) -> str:
        r"""
        Why the answer holds, or what ran out and what to try.

        EXAMPLES::

            sage: 'nodes' in ClusterQuiver(['A', 3]).find_dual_path(['A', 4]).reason
            True
        """
        return self._outcome.reason

    @property
    def proof(self) -> Proof | None:
        r"""
        The :class:`.Proof` if the status is ``'not_dual'``, and otherwise ``None``.

        EXAMPLES::

            sage: ClusterQuiver(['A', 3]).find_dual_path(['A', 4]).proof.theorem
            'nodes'
        """
        return self._outcome.proof

    @property
    def stage(self) -> str | None:
        r"""
        The name of the stage that found the path or the proof.

        EXAMPLES::

            sage: ClusterQuiver(['A', 6]).find_dual_path(['E', 6]).stage
            'quick proofs'
        """
        return self._outcome.stage

    @property
    def explored(self) -> int:
        r"""
        The number of distinct quivers built, at every stage and on both sides.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(3)
            sage: Q2 = Q.seiberg_dual([0, 1, 2, 3, 4, 5] * 2)
            sage: Q.find_dual_path(Q2, 'lca').explored < Q.find_dual_path(Q2, 'bfs').explored
            True
        """
        return self._outcome.explored

    @property
    def expanded(self) -> int:
        r"""
        The number of quivers whose moves were scored.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: Q = theories.del_pezzo(3)
            sage: result = Q.find_dual_path(Q.seiberg_dual([0, 1, 2, 3]), 'bfs')
            sage: 0 < result.expanded < result.explored
            True
        """
        return self._outcome.expanded

    def write(self, file: PathLike) -> None:
        r"""
        Write the path, or the proof that there is none, as a JSON certificate for ``sage-seiberg verify``.

        INPUT:

        - ``file`` -- the name of the file

        EXAMPLES::

            sage: from sage_seiberg import SearchResult
            sage: file = tmp_filename(ext='.json')
            sage: ClusterQuiver(['A', 6]).find_dual_path(['E', 6]).write(file)
            sage: SearchResult.read(file).status
            'not_dual'
        """
        proof = self.proof
        if self.path is not None:
            self.path.write(file)
        elif proof is None:
            raise ValueError(f"an unknown answer has no certificate: {self.reason}")
        elif self._target is None:
            raise ValueError("only a proof about two quivers has a certificate")
        else:
            Refutation.of(self._source._entry(), self._target._entry(), proof, proof.labelled).write(file)

    @classmethod
    def read(cls, file: PathLike, timeout: float | None = DEFAULT_TIMEOUT) -> Self:
        r"""
        Return the answer in a certificate, after deriving it anew. A false one raises ``ValueError``.

        INPUT:

        - ``file`` -- a file from :meth:`write`, or from ``sage-seiberg path --certificate``

        - ``timeout`` -- the seconds allowed for checking a proof

        EXAMPLES::

            sage: from sage_seiberg import SearchResult, theories
            sage: Q, file = theories.del_pezzo(0), tmp_filename(ext='.json')
            sage: Q.find_dual_path(Q.seiberg_dual(0), up_to_equivalence=False).write(file)
            sage: SearchResult.read(file)
            Dual by a path of length 1: [0]
        """
        from sage_seiberg.face.quiver import SeibergQuiver
        from sage_seiberg.potentials.refutations import rederived

        claim = read_certificate(file)
        if not isinstance(claim, Refutation):
            claim.verify()
            path, reason = (
                DualityPath._from_certificate(claim),
                "the certificate was replayed in exact integers",
            )
            outcome = Outcome("dual", list(claim.word), list(claim.relabeling), reason, 0, 0, "certificate")
            return cls(path.source(), path.target(), outcome)
        budget = Budget(timeout=timeout)
        source, target = map(SeibergQuiver._from_entry, claim[:2])
        proof = rederived(claim, budget)
        return cls(source, target, Outcome("not_dual", None, None, proof.reason, 0, 0, "certificate", proof))

    def __bool__(self) -> bool:
        if self.status == "unknown":
            raise UndecidedError(self)
        return self.status == "dual"

    def _record(self) -> dict[str, Any]:
        return {"source": self._source, "target": self._target, "outcome": self._outcome._asdict()}

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> Self:
        return cls(record["source"], record["target"], Outcome(**record["outcome"]))

    def __repr__(self) -> str:
        if self.path is not None:
            return f"Dual by a {self.path._describe()}"
        no = "No such dual" if self._target is None else "Not dual"
        return f"{no if self.status == 'not_dual' else 'Unknown'}: {self.reason}"


class _SearchError(Stored, Exception):
    def __init__(self, result: SearchResult) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return self.result.reason

    @classmethod
    def _restored(cls, record: dict[str, Any], version: int) -> Self:
        return cls(record["result"])


class NotDualError(_SearchError, ValueError):
    r"""
    A theorem says that the two quivers are not dual. ``result`` is the :class:`SearchResult`.

    EXAMPLES::

        sage: from sage_seiberg import NotDualError
        sage: try:
        ....:     ClusterQuiver(['A', 4]).seiberg_path_to(['D', 4])
        ....: except NotDualError as error:
        ....:     print(error.result.status)
        not_dual
    """


class NoSequenceError(NotDualError):
    r"""
    A theorem says that the quiver has no such sequence. ``result.proof`` is the :class:`.Obstruction`.

    EXAMPLES::

        sage: from sage_seiberg import NoSequenceError, theories
        sage: try:
        ....:     theories.named('X7').reddening_sequence()
        ....: except NoSequenceError as error:
        ....:     print(error)
        there is no reddening sequence: the quiver contains a quiver of type X7
    """


class UndecidedError(_SearchError, RuntimeError):
    r"""
    The search ended with neither a path nor a proof. ``result`` is the :class:`SearchResult`.

    EXAMPLES::

        sage: from sage_seiberg import UndecidedError, theories
        sage: Q = theories.del_pezzo(0)
        sage: try:
        ....:     Q.seiberg_path_to(Q.seiberg_dual([0, 1, 2] * 4), 'bfs', max_states=5)
        ....: except UndecidedError as error:
        ....:     print(error.result.status)
        unknown
    """
