"""The one replay, through which every "dual" passes."""

from collections.abc import Sequence

from sage_seiberg.core.theory import Theory


def replay(
    source: Theory,
    word: Sequence[int],
    target: Theory,
    labelled: int = False,
    target_word: Sequence[int] = (),
    relabeling: Sequence[int] | None = None,
) -> list[int]:
    """Return the node at the end of ``target_word`` for each node at the end of ``word``, or raise ``ValueError``.

    With ``relabeling``, only that answer will do.
    """
    end, goal = source.dualize(word), target.dualize(target_word) if len(target_word) else target
    if relabeling is not None:
        goal, labelled = goal.permuted(relabeling), True
    image = end.isomorphism(goal, labelled) if end.ranked == goal.ranked else None
    if image is None:
        raise ValueError("the path does not end at the target")
    return image if relabeling is None else list(relabeling)
