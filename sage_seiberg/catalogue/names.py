"""Theories by name."""

import re
from collections.abc import Callable
from functools import partial

from sage_seiberg.catalogue import families
from sage_seiberg.catalogue.dynkin import Numbers, Type
from sage_seiberg.catalogue.families import cycle, from_arrows
from sage_seiberg.core.integers import from_text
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
    "dP0 to dP8, F0, conifold, conifold(3,5), SQCD(3,5), Y(3,1), L(1,5,2), C3/Z5, C3/Z21(1,4,16), C3/Z4xZ4, "
    "C3/Delta27, Q1 to Q15, Q1(7), Q2(7), A24, B3, D5, E12, X7, affine A(2,1), affine D4, affine BC3, "
    "twisted F4, elliptic E6, elliptic G2(1,3), Gr(4,9), TR5, T(3,3,4), R2(3,3), Markov, A2 + B3"
)


def _drawn(arrows: str, ranks: tuple[int, ...] | None) -> Theory:
    """Read a figure's quiver; each group of three digits is a tail, a head and a multiplicity."""
    triples = [(int(group[0]), int(group[1]), int(group[2])) for group in arrows.split()]
    return from_arrows(1 + max(max(triple[:2]) for triple in triples), triples, ranks)


_FIXED: dict[str, Callable[[], Theory]] = {
    "f0": partial(families.ypq, 2, 0),
    "conifold": families.conifold,
    "markov": partial(cycle, 2, 2, 2, ranks=(1, 1, 1)),
    # The McKay quiver of Delta(27), with its nine characters and two triplets, is the quiver of dP8.
    "c3/delta27": partial(families.del_pezzo, 8),
    "q1": Type("A", 4).quiver,
    "q2": Type("D", 4).quiver,
    "q3": Type("E", 6).quiver,
    "q4": partial(families.ypq, 2, 0),
    "q5": partial(_drawn, "011 123 233 301 312", (1, 1, 1, 1)),
    "q6": partial(_drawn, "033 101 131 202 212 324", (1, 1, 1, 1)),
    "q7": partial(cycle, 3, 3, 3, 3, ranks=(1, 1, 1, 1)),
    "q8": partial(_drawn, "012 023 133 211 232 305", (1, 1, 1, 1)),
    "q9": partial(families.del_pezzo, 0),
    "q10": partial(cycle, 2, 2, 4, ranks=(1, 2, 1)),
    "q11": partial(cycle, 1, 2, 3, ranks=(2, 3, 1)),
    "q12": partial(_drawn, "041 121 231 301 311 431 461 541 651", None),
    "q13": partial(_drawn, "031 122 231 311 341 361 452 531 602", (1, 1, 1, 2, 1, 1, 1)),
    "q14": partial(cycle, *[2] * 7, ranks=[1] * 7),
    "q15": Type("E", 6, 1).quiver,
}

_PATTERNS: dict[str, Callable[..., Theory]] = {
    r"dp(\d+)": families.del_pezzo,
    r"y\((\d+),(\d+)\)": families.ypq,
    r"y(\d)(\d)": families.ypq,
    r"l\((\d+),(\d+),(\d+)\)": families.labc,
    r"l(\d)(\d)(\d)": families.labc,
    r"conifold\((\d+),(\d+)\)": families.conifold,
    r"sqcd\((\d+),(\d+)\)": families.sqcd,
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


def named(name: str) -> Theory:
    """Return the theory of this name, in one of the ``FORMS``. Case, spaces, ``^`` and ``_`` are ignored."""
    if not isinstance(name, str):
        raise TypeError(f"the name of a theory is a string, not {type(name).__name__}")
    if "+" in name:
        return families.disjoint_union(map(named, name.split("+")))
    text = re.sub(r"[\s^_]", "", name).lower().translate(str.maketrans("{}×", "()x")).replace("δ", "delta")
    if text in _FIXED:
        return _FIXED[text]()
    for pattern, build in _PATTERNS.items():
        if found := re.fullmatch(pattern, text):
            return build(*map(from_text, found.groups()))
    if found := re.fullmatch(_ORBIFOLD, text):
        action = [_numbers(row) for row in re.findall(_TUPLE, found[2])]
        return families.orbifold(_numbers(found[1]), action or None)
    if (found := re.fullmatch(_TYPE, text)) and (not found[4] or found[1] == "elliptic"):
        return _type(*found.groups()).quiver()
    raise ValueError(f"no theory is named {name[:60]!r}; names look like {FORMS}")
