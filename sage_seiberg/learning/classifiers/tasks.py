"""The experiments of arXiv:2006.10783, and one across sizes: their data and their splits."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sage_seiberg.catalogue.dynkin import Type
from sage_seiberg.catalogue.names import named
from sage_seiberg.core.theory import Theory
from sage_seiberg.core.walks import scrambled
from sage_seiberg.learning.classifiers.data import balanced_pairs, labelled_trees, random_quivers
from sage_seiberg.learning.classifiers.validation import random_folds, unseen_folds

FOLDS = 5
PAIRS = 12_000
PER_TYPE_AND_SIZE = 400
PAPER, UNSEEN = "paper", "unseen"

Sample = tuple[Sequence[Any], Sequence[Any]]  # quivers or pairs, and their labels


class Split(NamedTuple):
    """Training and test samples. ``known`` holds a labelled member of each class, for the exact method."""

    name: str
    folds: list[tuple[Sample, Sample]]
    known: Sample = ((), ())


Splits = Callable[[int], Iterator[Split]]  # from a seed


@dataclass(frozen=True)
class Task:
    """One experiment. Those that only vary the paper's features set ``ours`` to false."""

    title: str
    paper: str  # the result that the paper's prose states
    splits: Splits
    baselines: tuple[str, ...] = ("naive_bayes",)
    ranks: bool = False
    diophantine: bool = False
    ours: bool = True


def _seeds(names: str, ranked: bool = False) -> dict[str, Theory]:
    return {name: named(name) if ranked else named(name).with_ranks(None) for name in names.split(", ")}


def _part(sample: Sample, indices: Any) -> Sample:
    return [sample[0][i] for i in indices], [sample[1][i] for i in indices]


def _join(*samples: Sample) -> Sample:
    return [x for sample in samples for x in sample[0]], [y for sample in samples for y in sample[1]]


def _folds(sample: Sample, splits: Any) -> list[tuple[Sample, Sample]]:
    return [(_part(sample, train), _part(sample, test)) for train, test in splits]


def _without(sample: Sample, others: Sample) -> Sample:
    """Return the quivers that are isomorphic to none of ``others``."""
    seen = {theory.key() for theory in others[0]}
    return _part(sample, [i for i, theory in enumerate(sample[0]) if theory.key() not in seen])


def _unseen(sample: Sample, seed: int, least: int) -> list[tuple[Sample, Sample]]:
    """Return up to five folds, each testing ``least`` or more non-isomorphic quivers of every label."""
    distinct = {theory.key(): label for theory, label in zip(*sample, strict=True)}
    smallest = int(np.unique(list(distinct.values()), return_counts=True)[1].min())
    return _folds(sample, unseen_folds(*sample, min(FOLDS, smallest // least), seed))


def _pair(train: Sample, test: Sample, seed: int, ordered: bool = True) -> tuple[Sample, Sample]:
    return balanced_pairs(*train, PAIRS, seed, ordered), balanced_pairs(*test, PAIRS // 4, seed, ordered)


def _pairs(names: str, depth: int | None, ranked: bool = False, ordered: bool = True) -> Splits:
    def splits(seed: int) -> Iterator[Split]:
        quivers = labelled_trees(_seeds(names, ranked), depth)
        pairs = balanced_pairs(*quivers, PAIRS, seed, ordered)
        yield Split(PAPER, _folds(pairs, random_folds(pairs[1], FOLDS, seed)))
        yield Split(UNSEEN, [_pair(*fold, seed, ordered) for fold in _unseen(quivers, seed, 2)])

    return splits


def _depths(
    names: str, trained: list[tuple[int, int]], tested: tuple[int, int], mixed: bool = False
) -> Splits:
    """With ``mixed``, a test pair has one new quiver and one of any depth, as in the paper's footnote 11."""

    def splits(seed: int) -> Iterator[Split]:
        train = _join(*(labelled_trees(_seeds(names), high, low) for low, high in trained))
        test = labelled_trees(_seeds(names), tested[1], tested[0])
        folds = _pair(train, test, seed)
        if mixed:
            pairs, new = balanced_pairs(*_join(train, test), 2 * PAIRS, seed, True), set(test[0])
            folds = folds[0], _part(pairs, [i for i, pair in enumerate(pairs[0]) if new.intersection(pair)])
        yield Split(PAPER, [folds])
        # Relabelled copies recur deeper in a tree, so between depths it is training that drops them.
        apart = (_without(train, test), test) if mixed else (train, _without(test, train))
        yield Split(UNSEEN, [_pair(*apart, seed)])

    return splits


def _new_class(seed: int) -> Iterator[Split]:
    """Train on A6 and D6. Every test pair holds an E6, and in the unseen split no training quiver."""
    old, new = labelled_trees(_seeds("A6, D6"), 4), labelled_trees(_seeds("E6"), 4)
    members = set(new[0])
    for name, (train, partners) in (PAPER, (old, old)), (UNSEEN, _unseen(old, seed, 2)[0]):
        pairs = balanced_pairs(*_join(partners, new), 2 * PAIRS, seed, True)
        kinds = [[i for i, p in enumerate(pairs[0]) if p[1] in members and pairs[1][i] == k] for k in (0, 1)]
        half = min(PAIRS // 8, *map(len, kinds))
        test = _part(pairs, np.sort(np.concatenate([kind[:half] for kind in kinds])))
        yield Split(name, [(balanced_pairs(*train, PAIRS, seed, True), test)])


def _singles(names: str, depth: int, rename: Callable[[str], str] = str) -> Splits:
    def splits(seed: int) -> Iterator[Split]:
        seeds = _seeds(names)
        quivers, classes = labelled_trees(seeds, depth)
        sample = quivers, list(map(rename, classes))
        known = list(seeds.values()), list(map(rename, seeds))
        yield Split(PAPER, _folds(sample, random_folds(sample[1], FOLDS, seed)), known)
        yield Split(UNSEEN, _unseen(sample, seed, 1), known)

    return splits


def _against_random(deeper: bool, small: bool = False) -> Splits:
    """With ``small``, the random entries have the sizes of depth 3 at most, which gives them away."""

    def sample(high: int, low: int, seed: int) -> Sample:
        members = labelled_trees(_seeds("dP0"), high, low)
        count = len(members[0])
        templates = (labelled_trees(_seeds("dP0"), 3)[0] * count)[:count] if small else members[0]
        return _join(members, (random_quivers(templates, True, seed), ["other"] * count))

    def splits(seed: int) -> Iterator[Split]:
        train, known = sample(7, 0, 2 * seed), labelled_trees(_seeds("dP0"), 0)
        if deeper:
            test = sample(8, 8, 2 * seed + 1)
            yield Split(PAPER, [(train, test)], known)
            yield Split(UNSEEN, [(train, _without(test, train))], known)
        else:
            yield Split(PAPER, _folds(train, random_folds(train[1], FOLDS, seed)), known)
            yield Split(UNSEEN, _unseen(train, seed, 1), known)

    return splits


def _types(size: int) -> dict[str, list[Theory]]:
    kinds = {letter: [Type(letter, size)] for letter in "ADE"}
    kinds["affine A"] = [Type("A", (p, size - p), 1) for p in range(1, size // 2 + 1)]
    kinds["affine D"] = [Type("D", size - 1, 1)]
    return {label: [kind.quiver() for kind in kinds[label]] for label in kinds}


def _walked(sizes: range, rng: np.random.Generator) -> Sample:
    """Entries stay at most 2, or their size alone would give away the infinite classes E10 to E12."""
    rows = [
        (scrambled(seeds[i % len(seeds)], int(rng.integers(size, 10 * size)), rng, cap=2), label)
        for size in sizes
        for label, seeds in _types(size).items()
        for i in range(PER_TYPE_AND_SIZE)
    ]
    return [theory for theory, _ in rows], [label for _, label in rows]


def _larger(seed: int) -> Iterator[Split]:
    rng = np.random.default_rng(seed)
    known = _join(*((seeds, [label] * len(seeds)) for n in (11, 12) for label, seeds in _types(n).items()))
    yield Split(UNSEEN, [(_walked(range(6, 11), rng), _walked(range(11, 13), rng))], known)


_THREE, _FOUR, _FIVE = "Q4, Q5, Q6", "Q4, Q5, Q6, Q7", "Q4, Q5, Q6, Q7, Q8"
_SMALL = "A4, D4, affine A(3,1), affine A(2,2)"
_ALL = ("naive_bayes", "random_forest", "svm", "network")
_TWO = ("naive_bayes", "random_forest")
_CNN = ("cnn", "random_forest")

TASKS = {
    "a4-d4": Task("Pairs: A4, D4", "100", _pairs("A4, D4", None), _ALL),
    "q4-q5": Task("Pairs: Q4, Q5", "100", _pairs("Q4, Q5", 4), _ALL),
    "q4-q5-unordered": Task("Pairs: Q4, Q5, in random order", "", _pairs("Q4, Q5", 4, ordered=False), _TWO),
    "d4-q4": Task("Pairs: D4 (finite), Q4 (infinite)", "100", _pairs("D4, Q4", 4)),
    "ade6": Task("Pairs: A6, D6, E6", "", _pairs("A6, D6, E6", 4)),
    "t-types": Task("Pairs: three T types", "", _pairs("T(4,4,4), T(4,5,3), T(4,6,2)", 2)),
    "q4-q6": Task("Pairs: Q4 to Q6", "", _pairs(_THREE, 4), _TWO),
    "q4-q7": Task("Pairs: Q4 to Q7", "85 (network 60, SVM 50)", _pairs(_FOUR, 4), _ALL),
    "two-sizes": Task("Pairs: Q4, Q5, Q9, Q10", "near 100", _pairs("Q4, Q5, Q9, Q10", 4)),
    "q4-q8": Task("Pairs: Q4 to Q8", "", _pairs(_FIVE, 4)),
    "six": Task("Pairs: Q4 to Q6, Q9 to Q11", "", _pairs(f"{_THREE}, Q9, Q10, Q11", 4)),
    "seven": Task("Pairs: seven finite classes", "", _pairs(f"{_SMALL}, A6, D6, E6", 4)),
    "new-class": Task("Pairs: train A6, D6; test E6", "poor", _new_class, _TWO),
    "new-depths": Task(
        "Pairs: Q4 to Q6, train to depth 4, test 5-6", "50.6", _depths(_THREE, [(0, 4)], (5, 6)), _TWO
    ),
    "between": Task(
        "Pairs: Q4, Q5, train 0-3 and 6-8, test 4-5",
        "above chance",
        _depths("Q4, Q5", [(0, 3), (6, 8)], (4, 5), mixed=True),
        _TWO,
    ),
    "ranks": Task(
        "Pairs: Q4 to Q6, with ranks", "no gain", _pairs(_THREE, 4, True), _TWO, ranks=True, ours=False
    ),
    "diophantine": Task(
        "Pairs: Q4 to Q6, Diophantine", "no gain", _pairs(_THREE, 4), _TWO, diophantine=True, ours=False
    ),
    "q12-q14": Task("Q12, Q13, Q14", "55", _singles("Q12, Q13, Q14", 5), _CNN),
    "q12-q14-ranks": Task(
        "Q12, Q13, Q14, with ranks", "a gain", _singles("Q12, Q13, Q14", 4), _CNN, ranks=True, ours=False
    ),
    "finite": Task(
        "Finite (Q12, Q15) or infinite (Q14, C3/Z7)",
        "",
        _singles("Q12, Q15, Q14, C3/Z7", 3, lambda name: "finite" if name in ("Q12", "Q15") else "infinite"),
        _CNN,
    ),
    "random": Task("dP0 or random, to depth 7", "90", _against_random(deeper=False), _CNN),
    "random-deeper": Task("dP0 or random, test at depth 8", "97", _against_random(deeper=True), _CNN),
    "random-small": Task(
        "dP0 or small random, test at depth 8", "97", _against_random(deeper=True, small=True), _CNN
    ),
    "larger": Task("A, D, E, affine A, affine D: train 6-10 nodes, test 11-12", "not tried", _larger, _CNN),
}
