"""Pictures show the right things, render, and keep labels as text."""

import shutil
import subprocess
from collections import Counter

import pytest

from sage_seiberg import DualityPath, SeibergQuiver, theories
from sage_seiberg.all import latex
from sage_seiberg.face.pictures.diagram import tex_number

AWKWARD = [r"$\bad{$", "<b>&_^~", "α%#é]"]


def parts(graphics, kind):
    return [part for part in graphics if type(part).__name__ == kind]


def texts(graphics):
    return [part.string for part in parts(graphics, "Text")]


@pytest.mark.parametrize(
    ("number", "tex"),
    [(999_999, "999999"), (10**6, "1.0{\\cdot}10^{6}"), (10**23 - 1, "9.9{\\cdot}10^{22}")],
)
def test_large_numbers_keep_two_digits_and_their_exponent(number, tex):
    assert tex_number(number) == tex


def test_a_quiver_shows_ranks_multiplicities_and_the_kinds_of_node():
    quiver = SeibergQuiver([[0, 4, 0], [0, 0, 1], [0, 0, 0]], [7, 8, 9], frozen=[2]).relabel("abc")
    picture = quiver.plot()
    assert sorted(texts(picture)) == list("4789abc")
    assert len(parts(picture, "Circle")) == len(parts(picture, "Line")) == 2
    assert texts(SeibergQuiver(["G", 2]).plot())[0] in ("(1,3)", "(3,1)")


def test_a_strip_marks_the_node_that_each_step_dualizes():
    circles = parts(DualityPath(theories.del_pezzo(0), [2, 0]).plot(), "Circle")
    plain = circles[0].options()["facecolor"]
    assert [k for k, circle in enumerate(circles) if circle.options()["facecolor"] != plain] == [2, 3]


def test_a_long_strip_keeps_both_ends():
    shown = texts(DualityPath(theories.conifold(301, 304), [1, 0] * 50).plot(max_frames=4))
    assert {"304", "98 steps", "4"} <= set(shown)


def test_the_tree_gives_each_phase_its_own_colour():
    members = theories.del_pezzo(0).mutation_class(5, up_to_equivalence=False)
    colours = [circle.options()["facecolor"] for circle in parts(members.plot(), "Circle")[: len(members)]]
    phases = [member.canonical_label() for member in members]
    assert len(set(colours)) == len(Counter(zip(colours, phases, strict=True))) == len(set(phases)) == 32


def test_pictures_render_with_awkward_labels_and_huge_ranks(tmp_path):
    quiver = theories.del_pezzo(0).relabel(AWKWARD)
    path = DualityPath(quiver, AWKWARD * 7)
    pictures = path.plot(max_frames=2), path.plot_ranks(), quiver.mutation_class(2).plot()
    for picture in (*pictures, SeibergQuiver(["A", 1]).plot(layout="spring")):
        picture.save(str(tmp_path / "picture.png"))
        assert (tmp_path / "picture.png").stat().st_size > 500


def test_labels_stay_text_in_html():
    page = DualityPath(theories.del_pezzo(0).relabel(AWKWARD), AWKWARD).table()._repr_html_()
    assert "&lt;b&gt;&amp;" in page
    assert "<b>" not in page


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_tikz_compiles(tmp_path):
    path = DualityPath(theories.del_pezzo(0).relabel(AWKWARD), AWKWARD * 7)
    quivers = [path.target(), path.source().without_ranks(), theories.sqcd(3, 5), SeibergQuiver(["B", 200])]
    body = "\n\n".join(f"${latex(thing)}$" for thing in [*quivers, path.table()])
    preamble = r"\documentclass{article}" + latex.extra_preamble()
    (tmp_path / "all.tex").write_text(
        rf"{preamble}\begin{{document}}{body}\end{{document}}", encoding="utf-8"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")
