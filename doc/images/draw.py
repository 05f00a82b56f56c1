"""Draw the pictures of the manual into this folder."""

from pathlib import Path

from sage_seiberg import DualityPath, theories

dp0, dp3 = theories.del_pezzo(0), theories.del_pezzo(3)
grid = theories.grassmannian(4, 10, frozen=True)
PICTURES = {
    "grid": grid.plot(),
    "product": theories.square_product("E6", "A3").plot(),
    "blocks": theories.del_pezzo(6).plot(),
    "grid-path": DualityPath(grid, [6, 8, 2, 12, 7]).plot(),
    "quiver": theories.sqcd(3, 5).seiberg_dual(theories.sqcd(3, 5).free_vertices()).plot(),
    "path": dp3.seiberg_path_to(dp3.seiberg_dual([0, 2, 1]), shortest=True).plot(),
    "cascade": theories.conifold(31, 34).seiberg_path_to(theories.conifold(1, 4)).plot_ranks(),
    "tree": dp0.mutation_class(depth=4, up_to_equivalence=False).plot(),
}

for name, picture in PICTURES.items():
    picture.save(str(Path(__file__).with_name(f"{name}.png")), dpi=120)
