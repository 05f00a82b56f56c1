"""The connected components of a graph."""

import numpy as np


def spanning_trees(arrows: np.ndarray) -> list[dict[int, int]]:
    """Return each component as the parent of each of its nodes, breadth first. The root is its own parent."""
    present = arrows != 0
    joined = (present | present.T).tolist()
    unseen, trees = set(range(len(arrows))), []
    while unseen:
        queue = [min(unseen)]
        unseen.remove(queue[0])
        trees.append({queue[0]: queue[0]})
        for node in queue:
            for other in list(filter(joined[node].__getitem__, unseen)):
                unseen.remove(other)
                trees[-1][other] = node
                queue.append(other)
    return trees
