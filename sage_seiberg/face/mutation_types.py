r"""
Mutation types, and the name of a theory.

EXAMPLES::

    sage: from sage_seiberg import SeibergQuiver, theories
    sage: Q = SeibergQuiver(['D', 11, 1]).seiberg_dual([3, 4, 1, 9, 5])
    sage: Q.mutation_type(), Q.is_mutation_finite()
    (['D', 11, 1], True)
    sage: theories.del_pezzo(3).seiberg_dual([0, 2, 1]).identify().name
    'dP3'
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from sage_seiberg.analysis import identify as search
from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.core.integers import brief
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Theory
from sage_seiberg.face import sage_loader
from sage_seiberg.face.paths import DualityPath
from sage_seiberg.proofs import coefficients, finite
from sage_seiberg.proofs.surfaces import Surface
from sage_seiberg.search.budget import Budget

if TYPE_CHECKING:
    from sage_seiberg.face.quiver import SeibergQuiver


@dataclass(frozen=True, repr=False)
class UnnamedMutationType(Stored):
    r"""
    A mutation type that has no ``QuiverMutationType``, or an infinite one whose name was not found.

    ``surface`` holds the genus, punctures and boundary of an irreducible finite type, and is ``None``
    otherwise. Two infinite types of one rank compare equal, whether or not their classes are the same.

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: t = theories.named("Markov").mutation_type(); t
        surface (genus 1, 1 puncture, no boundary)
        sage: t.surface.genus
        1
        sage: theories.del_pezzo(0).mutation_type()
        undetermined infinite mutation type
    """

    _rank: int
    surface: Surface | None = None
    _components: tuple[Any, ...] = ()

    def __repr__(self) -> str:
        if self._components:
            return f"[ {', '.join(map(repr, self._components))} ]"
        return str(self.surface or "undetermined infinite mutation type")

    def _record(self) -> tuple[Any, ...]:
        return self._rank, self.surface and tuple(self.surface), self._components

    @classmethod
    def _restored(cls, record: Any, version: int) -> UnnamedMutationType:
        return cls(record[0], record[1] and Surface(*record[1]), record[2])

    def rank(self) -> int:
        r"""
        Return the number of gauge nodes.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.F0().mutation_type().rank()
            4
        """
        return self._rank

    def irreducible_components(self) -> tuple[Any, ...]:
        r"""
        Return the type of each connected component.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.named("dP0 + A2").mutation_type().irreducible_components()
            (undetermined infinite mutation type, ['A', 2])
        """
        return self._components or (self,)

    def is_mutation_finite(self) -> bool:
        r"""
        Return whether the mutation class is finite.

        EXAMPLES::

            sage: from sage_seiberg import theories
            sage: theories.named("Markov + A2").mutation_type().is_mutation_finite()
            True
        """
        if self._components:
            return all(kind.is_mutation_finite() for kind in self._components)
        return self.surface is not None


@dataclass(frozen=True, repr=False)
class Identification(Stored):
    r"""
    The name of a theory, with a path to the catalogue's member of its class.

    ``path`` ends at ``theories.named(name)``, with its ranks multiplied by ``factor``. If ``factor`` is
    ``None``, only the arrows were matched, and ``path`` has no ranks. ``aliases`` are other names of its end.
    If ``mutable_part`` is true, the frozen nodes were left out, and ``path`` starts at the quiver without them.

    EXAMPLES::

        sage: from sage_seiberg import SeibergQuiver
        sage: found = SeibergQuiver.from_adjacency([[0, 0, 3], [3, 0, 0], [0, 6, 0]], [10, 5, 5]).identify()
        sage: found
        dP0 with its ranks times 5, 1 move away
        sage: found.name, found.factor, list(found.path), found.aliases
        ('dP0', 5, [0], ('Q9', 'C3/Z3'))
        sage: SeibergQuiver(['D', 6]).framed().identify()
        the mutable part is D6, ... away
    """

    name: str
    factor: int | None
    path: DualityPath
    aliases: tuple[str, ...]
    mutable_part: bool = False

    def __repr__(self) -> str:
        ranks = " without ranks" if self.factor is None else f" with its ranks times {brief(self.factor)}"
        moves = len(self.path)
        title = (
            f"the mutable part is {self.name}"
            if self.mutable_part
            else self.name + ranks * (self.factor != 1)
        )
        return f"{title}, {moves} move{'s' * (moves != 1)} away"


def sage_type(kind: Type) -> Any:
    """Return Sage's type. Sage caches it and divides its numbers, so they must be Sage's integers."""
    sage = sage_loader.load()
    rank = [*map(sage.ZZ, kind.rank)] if isinstance(kind.rank, tuple) else sage.ZZ(kind.rank)
    return sage.QuiverMutationType(kind.letter, rank, kind.twist)


def _type_of(kind: Type, quiver: Theory) -> Any:
    """Return the type whose standard quiver is in the class of ``quiver``.

    At a few ranks, such as 11, Sage orients the diagrams of BE and CE in a way that exchanges the two.
    """
    if kind.letter in ("BE", "CE"):
        standard = sage_type(kind).standard_quiver().b_matrix()
        if Theory.from_exchange(standard.rows()).kinds != quiver.kinds:
            kind = kind._replace(letter="CE" if kind.letter == "BE" else "BE")
    return sage_type(kind)


def mutation_type(quiver: SeibergQuiver, timeout: float | None = search.DEFAULT_TIMEOUT) -> Any:
    """Return the type of the exchange matrix without its frozen rows. Only infinite types need the time."""
    sage, budget = sage_loader.load(), Budget(timeout=timeout)
    parts = finite.parts(quiver.theory)
    if not parts:
        raise ValueError("every node is frozen, so there is no mutation type")
    kinds = []
    for part in parts:
        kind = part.kind or search.infinite_type(part.quiver, budget)
        if isinstance(kind, Type):
            kinds.append(_type_of(kind, part.quiver))
        else:
            kinds.append(UnnamedMutationType(len(part.nodes), kind))
    if len(kinds) == 1:
        return kinds[0]
    if any(isinstance(kind, UnnamedMutationType) for kind in kinds):
        return UnnamedMutationType(len(quiver.theory.gauge), None, tuple(kinds))
    return sage.QuiverMutationType(kinds)


def is_mutation_finite(quiver: SeibergQuiver, timeout: float | None = search.DEFAULT_TIMEOUT) -> Any:
    """Return whether the exchange matrix has a finite class. Only frozen rows can give ``Unknown``."""
    answer = coefficients.is_mutation_finite(quiver.theory, Budget(timeout=timeout))
    return sage_loader.load().Unknown if answer is None else answer


def identify(quiver: SeibergQuiver, timeout: float | None = search.DEFAULT_TIMEOUT) -> Identification | None:
    """Return the name of the theory with a path to it, or ``None`` if none was found in time."""
    match = search.identify(quiver.theory, timeout)
    if match is None:
        return None
    source = quiver if match.factor else quiver.without_ranks()
    source = source.mutable_part() if match.mutable_part else source
    path = DualityPath(source, [quiver.labels[k] for k in match.word], quiver.from_theory(match.target))
    return Identification(match.name, match.factor, path, match.aliases, match.mutable_part)
