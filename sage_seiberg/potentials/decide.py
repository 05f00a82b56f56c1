"""The question "are these two models dual?". The usual cases are kept quick, and import little."""

from typing import Any

from sage_seiberg.core.model import Model
from sage_seiberg.potentials.engine import Verdict, first_try, holds, on_arrows


def decide(source: Model, target: Model, common: bool = False, **options: Any) -> Verdict:
    """Answer as ``solve`` does, whose options these are; or with ``common``, as ``relate`` does."""
    ours, theirs, tried = source.lineage, target.lineage, None
    if source.linear is None and target.linear is None:
        if ours is None and theirs is None:
            return on_arrows(source, target, common, options)
        if ours and theirs and ours.seed is theirs.seed and ours.seed.exact:
            tried = on_arrows(source, target, common, first_try(options))
            if holds(tried, target):
                return tried
    from sage_seiberg.potentials.cases import Case

    return Case(source, target, common, options, tried).decide()
