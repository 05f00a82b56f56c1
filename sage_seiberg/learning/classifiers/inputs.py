"""What the classifiers accept: quivers, pairs of quivers, labels and counts."""

from collections.abc import Iterable, Sized
from typing import Any

import numpy as np
from sklearn.preprocessing import LabelEncoder
from sklearn.utils.multiclass import check_classification_targets

from sage_seiberg.catalogue.families import at_least
from sage_seiberg.core.theory import Theory

Example = tuple[Theory, ...]  # one quiver, or a pair


def as_theory(quiver: Any) -> Theory:
    """Return the theory behind a ``SeibergQuiver``."""
    theory = getattr(quiver, "theory", quiver)
    if not isinstance(theory, Theory):
        raise TypeError(f"expected a SeibergQuiver, not {type(quiver).__name__}: use SeibergQuiver(...)")
    return theory


def like(quiver: Any, theory: Theory) -> Any:
    """Return ``theory`` in the type of ``quiver``, so that a user gets back what they gave."""
    return quiver.from_theory(theory) if hasattr(quiver, "from_theory") else theory


def as_examples(data: Iterable[Any], arity: int | None = None) -> list[Example]:
    """Read a list of quivers (``arity`` 1) or of pairs (2). By default the first item decides."""
    if isinstance(getattr(data, "theory", data), Theory):
        raise TypeError("expected a list, not one quiver: write [quiver]")
    examples = [
        tuple(map(as_theory, item if isinstance(item, (tuple, list, np.ndarray)) else [item]))
        for item in data
    ]
    if not examples:
        raise ValueError("expected at least one example")
    arity = arity or min(max(len(examples[0]), 1), 2)
    if any(len(example) != arity for example in examples):
        raise ValueError(f"every example must be {'one quiver' if arity == 1 else 'a pair of quivers'}")
    return examples


def encode_labels(labels: Iterable[Any], examples: Sized) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes, and each example's index among them."""
    array = np.asarray(list(labels))
    if len(array) != len(examples):
        raise ValueError(f"got {len(examples)} examples but {len(array)} labels")
    check_classification_targets(array)
    encoder = LabelEncoder().fit(array)
    if len(encoder.classes_) < 2:
        raise ValueError("training needs examples of at least two labels")
    return encoder.classes_, encoder.transform(array)


def generator(seed: Any) -> np.random.Generator:
    """Return the random generator of a user's seed."""
    return np.random.default_rng(at_least(seed, 0, "seed"))
