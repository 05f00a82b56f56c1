"""Differences in the nodes themselves, which no move changes."""

from sage_seiberg.core.theory import Labelled, Theory


def mismatch(source: Theory, target: Theory, labelled: int) -> str | None:
    """Return the difference, if there is one."""
    if source.ranked != target.ranked:
        raise ValueError(
            "one theory has ranks and the other has none; give both ranks, or drop them with without_ranks()"
        )
    if source.kinds != target.kinds:
        if source.size != target.size:
            return f"duality keeps the number of nodes: {source.size} against {target.size}"
        if len(source.frozen) != len(target.frozen):
            return (
                f"duality keeps the number of frozen nodes: {len(source.frozen)} against {len(target.frozen)}"
            )
        ours, theirs = ([weight for weight in theory.kinds if weight] for theory in (source, target))
        return f"mutation keeps the symmetrizer: {ours} against {theirs}"
    if labelled and (
        source.frozen != target.frozen
        or (labelled == Labelled.ALL and (source.weights != target.weights).any())
    ):
        return (
            "mutation keeps each node's symmetrizer entry (0 if frozen): "
            f"{source.weights.tolist()} against {target.weights.tolist()}"
        )
    return None
