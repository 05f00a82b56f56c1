"""A quiver as a TikZ picture that needs no TikZ library."""

import cmath
import math
import unicodedata

from sage_seiberg.face.pictures.diagram import RING, Diagram

_SPECIAL = {
    **{character: "\\" + character for character in "#$%&_{}"},
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon "  # noqa: SIM905
        "phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega".split(),
        strict=True,
    )
)
_WIDEST = 16.0  # centimetres; TeX also refuses lengths past a few metres


def escaped(text: str) -> str:
    """Return LaTeX that prints ``text``, with a code point for each character that pdfLaTeX lacks."""

    def escape(character: str) -> str:
        if character.isspace():
            return " "
        if character in _GREEK:
            return rf"$\{_GREEK[character]}$"
        if " " < character <= "~" or ("À" <= character <= "ÿ" and unicodedata.decomposition(character)):
            return _SPECIAL.get(character, character)
        return f"[U+{ord(character):04X}]"

    return "".join(map(escape, text))


def tikz(diagram: Diagram) -> str:
    """Return the ``tikzpicture`` of a diagram, shrunk to the width of a page if need be."""
    reach = max(abs(node.centre) for node in diagram.nodes) + diagram.radius
    scale = min(1.0, _WIDEST / (2 * reach))

    def at(point: complex) -> str:
        return f"({scale * point.real:z.2f},{scale * point.imag:z.2f})"

    size = f"draw, inner sep=0pt, minimum size={2 * diagram.radius:.2f}cm"
    lines = [
        rf"\begin{{tikzpicture}}[>=stealth, semithick, every node/.style={{scale={scale:.3g}}},",
        f"  gauge/.style={{circle, fill=blue!10, {size}}},",
        f"  flavour/.style={{rectangle, fill=black!8, {size}}},",
        r"  arrows label/.style={fill=white, inner sep=1.5pt, font=\small}]",
    ]
    for tail, head, via, *_ in diagram.arrows:
        way = f".. controls {at(via[0])} and {at(via[1])} .." if via else "--"
        lines.append(rf"\draw[->] {at(tail)} {way} {at(head)};")
    for arrow in diagram.arrows:
        if arrow.text:
            lines.append(rf"\node[arrows label] at {at(arrow.text_at)} {{${arrow.text}$}};")
    for node in diagram.nodes:
        style, name, font = "flavour" if node.frozen else "gauge", escaped(node.name), r"font=\footnotesize"
        if node.size > 1:
            style += f", double, double distance={RING * scale:.2f}cm"
            name, font = r"\\{}".join(map(escaped, node.name.split("\n"))), f"{font}, align=center"
        if node.number:
            number = escaped(node.number) if diagram.symbolic else f"${node.number}$"
            angle = round(math.degrees(cmath.phase(node.outward)))
            label = rf"label={{[{font}, text=black!60]{angle}:{{{name}}}}}"
            lines.append(rf"\node[{style}, {label}] at {at(node.centre)} {{{number}}};")
        else:
            lines.append(rf"\node[{style}] at {at(node.centre)} {{{name}}};")
    return "\n".join([*lines, r"\end{tikzpicture}"])
