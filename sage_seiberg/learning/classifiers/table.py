"""Run the experiments, and lay their scores out as one table."""

from collections.abc import Callable, Iterable, Iterator
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

from sage_seiberg.catalogue.families import at_least
from sage_seiberg.core.theory import Theory
from sage_seiberg.learning.classifiers.baselines import baseline
from sage_seiberg.learning.classifiers.estimators import PairClassifier, QuiverClassifier
from sage_seiberg.learning.classifiers.inputs import as_examples
from sage_seiberg.learning.classifiers.tasks import TASKS, Sample, Split, Task
from sage_seiberg.learning.classifiers.validation import classification_scores

Classify = Callable[[list[Theory]], Any]  # returns an object with ``classes`` and ``undecided``
EXACT_EXAMPLES = 200
_COLUMNS = {
    "naive_bayes": "Naive Bayes",
    "cnn": "CNN",
    "random_forest": "Forest",
    "svm": "SVM",
    "network": "Network",
    "gnn": "GNN",
    "gnn+invariants": "GNN + invariants",
    "exact": "Exact",
}


def exact_labels(classify: Classify, data: Iterable[Any], known: Sample) -> list[Any]:
    """Return the proved label of each example: -1 or "undecided" where there is no proof either way."""
    examples = as_examples(data)
    theories = list(dict.fromkeys([*known[0], *(theory for example in examples for theory in example)]))
    result = classify(theories)
    class_of = {theories[i]: number for number, members in enumerate(result.classes) for i in members}
    undecided = {frozenset(pair) for pair in result.undecided}
    if len(examples[0]) == 2:
        classes = [frozenset(class_of[theory] for theory in pair) for pair in examples]
        return [-1 if pair in undecided else int(len(pair) == 1) for pair in classes]
    label_of = {class_of[theory]: label for theory, label in zip(*known, strict=True)}

    def label(number: int) -> str:
        unproved = any(frozenset((number, other)) in undecided for other in label_of)
        return label_of.get(number, "undecided" if unproved else "other")

    return [label(class_of[theory]) for (theory,) in examples]


def _score(name: str, predict: Callable[[Any], Any], test: Sample, fit_seconds: float) -> dict[str, Any]:
    start = process_time()
    predicted = predict(test[0])
    milliseconds = 1000 * (process_time() - start) / len(test[0])
    row = {"model": name, **classification_scores(test[1], predicted), "tested": len(test[0])}
    return row | {"fit_seconds": fit_seconds, "ms_per_example": milliseconds}


def _fit(model: Any, train: Sample) -> float:
    start = process_time()
    model.fit(*train)
    return process_time() - start


def _run(task: Task, split: Split, classify: Classify | None, seed: int) -> Iterator[dict[str, Any]]:
    """Yield one row for each model on each fold."""
    for train, test in split.folds:
        examples = as_examples([*train[0], *test[0]])
        size = max(theory.size for example in examples for theory in example)
        for name in task.baselines:
            model = baseline(name, size, task.ranks, task.diophantine, seed)
            yield _score(name, model.predict, test, _fit(model, train))
        if task.ours:
            ours = (PairClassifier if len(examples[0]) == 2 else QuiverClassifier)(seed=seed)
            seconds = _fit(ours, train)
            yield _score("gnn+invariants", ours.predict, test, seconds)
            yield _score("gnn", ours.set_params(invariants=False).predict, test, seconds)
    if classify and task.ours:
        data, labels = split.folds[0][1]
        chosen = np.random.default_rng(seed).permutation(len(data))[:EXACT_EXAMPLES]
        test = [data[i] for i in chosen], [labels[i] for i in chosen]
        yield _score("exact", lambda data: exact_labels(classify, data, split.known), test, 0)


def classifier_experiments(
    tasks: Iterable[str] | None = None,
    classify: Classify | None = None,
    seed: int = 0,
    progress: Callable[[list[str]], Iterable[str]] = iter,
) -> pd.DataFrame:
    """
    Run the experiments of arXiv:2006.10783. Return a row of mean scores for each task, split and model.

    INPUT:

    - ``tasks`` -- names of experiments (default: all, which takes minutes)
    - ``classify`` -- pass ``sage_seiberg.analysis.classify.classify`` to score the exact method too
    - ``progress`` -- wraps the list of names, as ``tqdm`` does

    EXAMPLES::

        sage: from sage_seiberg.analysis.classify import classify
        sage: from sage_seiberg.learning import classifier_experiments
        sage: results = classifier_experiments(["random-deeper"], classify)
        sage: results.set_index("model").loc["exact", "accuracy"].tolist()
        [1.0, 1.0]
    """
    names = list(dict.fromkeys(TASKS if tasks is None else [tasks] if isinstance(tasks, str) else tasks))
    if not names or any(name not in TASKS for name in names):
        raise ValueError(f"choose tasks from {', '.join(TASKS)}; got {names}")
    seed = at_least(seed, 0, "seed")
    rows = [
        {"task": name, "split": split.name, **row}
        for name in progress(names)
        for split in TASKS[name].splits(seed)
        for row in _run(TASKS[name], split, classify, seed)
    ]
    folds = pd.DataFrame(rows).groupby(["task", "split", "model"], sort=False)
    return folds.mean().assign(accuracy_std=folds["accuracy"].std(), folds=folds.size()).reset_index()


def classifier_table(results: pd.DataFrame) -> str:
    """
    Return the results of :func:`classifier_experiments` as a Markdown table.

    A cell is the accuracy in percent, with Matthews' phi in brackets. Times are CPU times.

    EXAMPLES::

        sage: from sage_seiberg.learning import classifier_experiments, classifier_table
        sage: print(classifier_table(classifier_experiments(["random-deeper"])))
        | Task | Split | Paper | CNN | Forest | GNN | GNN + invariants | Fit, s | Predict, ms each |
        |---|---|---|---|---|---|---|---|---|
        | dP0 or random, test at depth 8 (`random-deeper`) | paper | 97 | ...
    """
    rows, previous = [], None
    for (name, split), group in results.groupby(["task", "split"], sort=False):
        row = {"Task": f"{TASKS[name].title} (`{name}`)", "Split": split, "Paper": TASKS[name].paper}
        for result in group.itertuples():
            row[_COLUMNS[result.model]] = f"{100 * result.accuracy:.1f} ({result.phi:.2f})"
            if result.model == "gnn+invariants":
                row["Fit, s"] = f"{result.fit_seconds:.1f}"
                row["Predict, ms each"] = f"{result.ms_per_example:.2f}"
            if result.model == "exact":
                row["Exact, ms each"] = f"{result.ms_per_example:.2f}"
        if name == previous:
            row |= {"Task": "", "Paper": ""}
        previous = name
        rows.append(row)
    order = ["Task", "Split", "Paper", *_COLUMNS.values(), "Fit, s", "Predict, ms each", "Exact, ms each"]
    columns = [column for column in order if any(column in row for row in rows)]
    lines = ["| " + " | ".join(row.get(column, "") for column in columns) + " |" for row in rows]
    header = ["| " + " | ".join(columns) + " |", "|---" * len(columns) + "|"]
    footer = "\nEvery column but Exact scores predictions, which prove nothing."
    return "\n".join([*header, *lines, footer])
