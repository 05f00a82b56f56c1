"""BPS quivers of four-dimensional N=2 gauge theories."""

from sage_seiberg.catalogue.families import from_arrows
from sage_seiberg.core.matrices import check_size
from sage_seiberg.core.theory import Theory


def special_unitary(colours: int, flavours: int = 0) -> Theory:
    """Return the quiver of SU(colours) with fundamental flavours.

    Nodes 2i and 2i + 1 are the monopole and the dyon of simple root i. The flavours come last.
    """
    if colours < 2:
        raise ValueError(f"SU({colours}) has no BPS quiver; it needs two colours or more")
    gauge = 2 * colours - 2
    check_size(gauge + flavours)
    arrows = [(node, node + 1, 2) for node in range(0, gauge, 2)]
    for node in range(0, gauge - 2, 2):
        arrows += [(node + 1, node + 2, 1), (node + 3, node, 1)]
    for node in range(gauge, gauge + flavours):
        arrows += [(1, node, 1), (node, 0, 1)]
    return from_arrows(gauge + flavours, arrows, None)
