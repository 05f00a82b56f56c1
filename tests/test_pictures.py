"""Pictures show the right things, render, and keep labels as text."""

import shutil
import subprocess
from collections import Counter

import numpy as np
import pytest

from sage_seiberg import DualityPath, SeibergQuiver, theories
from sage_seiberg.all import latex
from sage_seiberg.catalogue import plabic, products, triangulations
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Theory
from sage_seiberg.face.pictures import geometry, layout
from sage_seiberg.face.pictures.diagram import curve, tex_number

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


def drawn(theory):
    """Return the default places of a relabelled copy, and the ends of its edges."""
    theory = theory.permuted(np.random.default_rng(0).permutation(theory.size))
    places = layout.automatic(theory.arrows, theory.weights == 0)
    return places, *(places[ends] for ends in np.nonzero(theory.arrows))


@pytest.mark.parametrize("name", ["Gr(4,10)", "Gr(12,25)", "TR7", "E8", "D70"])
def test_a_grid_or_a_tree_is_drawn_with_equal_edges(name):
    places, starts, ends = drawn(named(name))
    assert np.allclose(abs(starts - ends), 1)
    assert geometry.closest(places) > 0.99


@pytest.mark.parametrize(
    "theory",
    [
        plabic.grassmannian(5, 12, frozen=True),
        products.framed(named("Gr(4,9)")),
        products.triangle_product(named("A5"), named("A7")),
        triangulations.surface(0, 0, [7], 4, frozen=True, seed=3),
        triangulations.surface(0, 0, [40], seed=1),
        named("Gr(5,11)").dualize([6, 8, 12]),
    ],
)
def test_a_flat_quiver_is_drawn_without_crossings(theory):
    _, starts, ends = drawn(theory)
    assert not geometry.cross(starts[:, None], ends[:, None], starts, ends).any()


def test_a_product_with_a_fork_has_three_directions():
    _, starts, ends = drawn(products.square_product(named("E6"), named("A4")))
    assert len(set(((starts - ends) ** 2).round(6))) == 3


def test_a_triangle_product_lies_like_the_square_product():
    square, triangle = (
        build(named("E6"), named("A4")) for build in (products.square_product, products.triangle_product)
    )
    assert np.allclose(
        *(layout.automatic(theory.arrows, theory.weights == 0) for theory in (square, triangle))
    )


def test_every_quiver_gets_distinct_places():
    rng = np.random.default_rng(0)
    for size in [*range(1, 16)] * 4:
        arrows = (rng.random((size, size)) < rng.uniform(0, 2.5) / size) * (1 - np.eye(size, dtype=int))
        theory = Theory.from_adjacency(arrows, [1] * size, np.flatnonzero(rng.random(size) < 0.3))
        assert "nan" not in SeibergQuiver.from_theory(theory).tikz()


def test_equal_nodes_form_blocks_unless_a_layout_or_a_mark_parts_them():
    quiver = theories.del_pezzo(6)
    assert sorted(texts(quiver.plot())) == ["0, 1, 2", "1", "1", "1", "3, 4, 5", "6, 7, 8"]
    assert texts(quiver.without_ranks().plot()).count("×3") == quiver.tikz().count("double,") == 3
    assert {"0", "1, 2"} < set(texts(quiver.plot(mark=0)))
    for picture in quiver.plot(blocks=False), quiver.plot(layout="circular"):
        assert len(parts(picture, "Circle")) == 9
    assert len(parts(theories.named("affine D4").plot(), "Circle")) == 5


def test_an_arrow_bends_round_a_node_on_its_way():
    quiver = SeibergQuiver([[0, 1, 1], [0, 0, 1], [0, 0, 0]])
    diagram = quiver._diagram({0: (0, 0), 1: (1, 0), 2: (2, 0)}, None, [])
    [bent] = [arrow for arrow in diagram.arrows if arrow.via is not None]
    assert abs(curve(bent.tail, *bent.via, bent.head) - diagram.nodes[1].centre).min() > diagram.radius


def test_a_strip_of_large_quivers_keeps_its_text_readable():
    path = DualityPath(SeibergQuiver.from_theory(plabic.grassmannian(4, 10, True)), range(15))
    assert min(part.options()["fontsize"] for part in parts(path.plot(None, 12, None), "Text")) > 6


def test_adjoints_are_loops_and_symbolic_ranks_are_text():
    [loop] = theories.C3()._diagram(None, None, []).arrows
    assert (loop.text, abs(loop.tail) < 0.5, abs(loop.head) < 0.5) == ("3", True, True)
    quiver = theories.conifold("N", "N + 2*M")
    assert "N+2M" in texts(quiver.plot())
    assert "{N+2M}" in quiver.tikz()


def test_a_strip_follows_the_superpotential_and_says_where_a_bare_path_deletes_pairs():
    path = DualityPath(theories.orbifold([2, 2]), [0])
    ends = [len(parts(quiver.plot(), "Line")) for quiver in (path.source(), path.target())]
    assert len(parts(path.plot(), "Line")) == sum(ends) + 1
    bare = DualityPath(SeibergQuiver([[0, 1, 0], [0, 0, 2], [0, 1, 0]]), [0])
    assert "deletes\n1 pair" in texts(bare.plot())


def test_a_flat_picture_keeps_its_circles_round():
    assert theories.named("A12").plot().aspect_ratio() == 1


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
    quivers += [
        theories.del_pezzo(8).relabel([*AWKWARD, *"abcdefgh"][::-1]),
        theories.named("Gr(4,9)").seiberg_dual([5, 6]),
    ]
    quivers += [theories.SPP(), theories.conifold("N_c", "N_c + 2*M")]
    body = "\n\n".join(f"${latex(thing)}$" for thing in [*quivers, path.table()])
    preamble = r"\documentclass{article}" + latex.extra_preamble()
    (tmp_path / "all.tex").write_text(
        rf"{preamble}\begin{{document}}{body}\end{{document}}", encoding="utf-8"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "all.tex"], cwd=tmp_path, capture_output=True, input=b""
    )
    assert done.returncode == 0, done.stdout.decode(errors="replace")
