"""Theories by name."""

import re
import unicodedata
from collections.abc import Callable
from functools import partial

from sage_seiberg.catalogue import bps, families, toric
from sage_seiberg.catalogue.dynkin import Numbers, Type
from sage_seiberg.catalogue.families import cycle, from_arrows
from sage_seiberg.catalogue.products import square_product
from sage_seiberg.core.integers import from_text
from sage_seiberg.core.model import Model
from sage_seiberg.core.theory import Theory

# The seeds of arXiv:2607.28628: appendix A.1, then the two figures of appendix A.2.
IN_DISTRIBUTION = (
    *(f"C3/Z{n}" for n in range(3, 14, 2)),
    *(f"dP{n}" for n in (1, 2, 3)),
    *(f"Y({p},{q})" for p in range(3, 7) for q in range(1, p)),
)
FIGURE_37 = tuple(f"Q{n}" for n in range(1, 16))
FIGURE_38 = ("dP4", "dP5", "dP6", "dP7", "C3/Delta27")

FORMS = (
    "dP0 to dP8, F0, F2, PdP3b, C^3, SPP, conifold, conifold(3,5), conifold(N,N+M), SQCD(3,5), Y(3,1), L(1,5,2), "
    "C2/Z3xC, C3/Z5, C3/Z21(1,4,16), C3/Z4xZ4, toric((0,0),(2,0),(1,2)), "
    "C3/Delta27, Q1 to Q15, Q1(7), Q2(7), A24, B3, D5, E12, X7, affine A(2,1), affine D4, affine BC3, "
    "twisted F4, elliptic E6, elliptic G2(1,3), Gr(4,9), TR5, T(3,3,4), R2(3,3), Markov, (A3,D4), "
    "SU(3), SU(2) Nf=4, SU(2) N=2*, A2 + B3"
)


def _drawn(arrows: str, ranks: tuple[int, ...] | None) -> Theory:
    """Read a figure's quiver; each group of three digits is a tail, a head and a multiplicity."""
    triples = [(int(group[0]), int(group[1]), int(group[2])) for group in arrows.split()]
    return from_arrows(1 + max(max(triple[:2]) for triple in triples), triples, ranks)


_FIXED: dict[str, Callable[[], Theory | Model]] = {
    "f0": partial(toric.ypq, 2, 0),
    "f2": partial(toric.orbifold, 4),
    "spp": partial(toric.labc, 1, 2, 1),
    "conifold": toric.conifold,
    **{f"pdp{name}": partial(toric.pseudo_del_pezzo, name) for name in toric.PSEUDO_DEL_PEZZO},
    "pdp4": partial(toric.pseudo_del_pezzo, "4a"),
    "pdp5": partial(toric.pseudo_del_pezzo, "5a"),
    "su(2)n=2*": partial(cycle, 2, 2, 2),
    "markov": partial(cycle, 2, 2, 2, ranks=(1, 1, 1)),
    # The McKay quiver of Delta(27), with its nine characters and two triplets, is the quiver of dP8.
    "c3/delta27": partial(families.del_pezzo, 8),
    "q1": Type("A", 4).quiver,
    "q2": Type("D", 4).quiver,
    "q3": Type("E", 6).quiver,
    "q4": partial(cycle, 2, 2, 2, 2, ranks=(1, 1, 1, 1)),
    "q5": partial(_drawn, "011 123 233 301 312", (1, 1, 1, 1)),
    "q6": partial(_drawn, "033 101 131 202 212 324", (1, 1, 1, 1)),
    "q7": partial(cycle, 3, 3, 3, 3, ranks=(1, 1, 1, 1)),
    "q8": partial(_drawn, "012 023 133 211 232 305", (1, 1, 1, 1)),
    "q9": partial(cycle, 3, 3, 3, ranks=(1, 1, 1)),
    "q10": partial(cycle, 2, 2, 4, ranks=(1, 2, 1)),
    "q11": partial(cycle, 1, 2, 3, ranks=(2, 3, 1)),
    "q12": partial(_drawn, "041 121 231 301 311 431 461 541 651", None),
    "q13": partial(_drawn, "031 122 231 311 341 361 452 531 602", (1, 1, 1, 2, 1, 1, 1)),
    "q14": partial(cycle, *[2] * 7, ranks=[1] * 7),
    "q15": Type("E", 6, 1).quiver,
}

_PATTERNS: dict[str, Callable[..., Theory | Model]] = {
    r"dp(\d+)": toric.del_pezzo,
    r"y\((\d+),(\d+)\)": toric.ypq,
    r"y(\d)(\d)": toric.ypq,
    r"l\((\d+),(\d+),(\d+)\)": toric.labc,
    r"l(\d)(\d)(\d)": toric.labc,
    r"\(?c2/z(\d+)\)?xc": toric.a_singularity,
    r"cx\(?c2/z(\d+)\)?": toric.a_singularity,
    r"su\((\d+)\)": bps.special_unitary,
    r"su\((\d+)\)(?:,|with)?nf=(\d+)": bps.special_unitary,
    r"q1\((\d+)\)": lambda n: Type("A", n).quiver(),
    r"q2\((\d+)\)": lambda n: Type("D", n).quiver(),
}
_TUPLE = r"\(-?\d+(?:,-?\d+)+\)"
_ORBIFOLD = rf"c3/(z\d+(?:xz\d+)*)((?:{_TUPLE})*)"
_TYPE = rf"(affine|twisted|elliptic)?(r2|gr|tr|[a-gtx]|[a-d][b-e])(\d+|{_TUPLE})({_TUPLE})?"


def _numbers(text: str) -> tuple[int, ...]:
    return tuple(map(from_text, re.findall(r"-?\d+", text)))


def _type(prefix: str | None, letter: str, rank: str, twist: str | None) -> Type:
    twists: dict[str | None, Numbers | None] = {None: None, "affine": 1, "twisted": -1, "elliptic": (1, 1)}
    size = from_text(rank) if rank.isdigit() else _numbers(rank)
    return Type(letter.upper(), size, _numbers(twist) if twist else twists[prefix])


def model(name: str) -> Model:
    """Return the theory of this name, in one of the ``FORMS``, with its superpotential if it has one.

    Case, spaces, ``^`` and ``_`` are ignored, except that ``C^3`` is flat space and ``C3`` a Dynkin type.
    """
    if not isinstance(name, str):
        raise TypeError(f"the name of a theory is a string, not {type(name).__name__}")
    if len(parts := re.split(r"\+(?![^(+]*(?:\+[^(+]*)?\))", name)) > 1:
        return toric.disjoint_union(map(model, parts))
    found = _single(name)
    return found if isinstance(found, Model) else Model(found)


def _single(name: str) -> Theory | Model:
    if found := re.fullmatch(r"(?i)\s*(conifold|sqcd)\s*[({]([^,]+),([^,]+)[)}]\s*", name):
        ranks = (from_text(rank) if rank.strip().isdecimal() else rank for rank in found.groups()[1:])
        return (toric.sqcd if found[1].lower() == "sqcd" else toric.conifold)(*ranks)
    plain = unicodedata.normalize("NFKC", re.sub("(?=[²³⁴-⁹])", "^", name))
    text = re.sub(r"[\s^_]", "", plain).lower().translate(str.maketrans("{}×", "()x")).replace("δ", "delta")
    if "^" in plain and re.fullmatch(r"c\(?\d+\)?", text):
        if _numbers(text) != (3,):
            raise ValueError(
                f"the only flat space here is C^3; for the Dynkin type, write C{_numbers(text)[0]}"
            )
        return toric.orbifold(1)
    if text in _FIXED:
        return _FIXED[text]()
    for pattern, build in _PATTERNS.items():
        if found := re.fullmatch(pattern, text):
            return build(*map(from_text, found.groups()))
    if found := re.fullmatch(r"\(([a-g]\d+),([a-g]\d+)\)", text):
        return square_product(named(found[1]), named(found[2]))
    if found := re.fullmatch(_ORBIFOLD, text):
        action = [_numbers(row) for row in re.findall(_TUPLE, found[2])]
        return toric.orbifold(_numbers(found[1]), action or None)
    if re.fullmatch(rf"toric\({_TUPLE}(?:,{_TUPLE})*\)", text):
        return toric.toric(map(_numbers, re.findall(_TUPLE, text)))
    if (found := re.fullmatch(_TYPE, text)) and (not found[4] or found[1] == "elliptic"):
        return _type(*found.groups()).quiver()
    raise ValueError(f"no theory is named {name[:60]!r}; names look like {FORMS}")


def named(name: str) -> Theory:
    """Return the bare quiver of this name."""
    found = model(name).without_superpotential()
    if found.linear is not None:
        raise ValueError(f"{name[:60]} has symbolic ranks; this needs numbers")
    return found.theory
