r"""
Data sets of dual pairs, drawn as in section 3 of arXiv:2607.28628.

A pair is kept as a seed and two words, so it is dual by construction and exact at any rank.

EXAMPLES::

    sage: from sage_seiberg.learning import make_dataset
    sage: pairs = make_dataset(["dP1", "dP2"], pairs=20, depth=2)
    sage: pairs.frame().groupby("nodes").distance.max().to_dict()
    {4: 4, 5: 4}
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from numpy.random import default_rng
from tqdm import tqdm

from sage_seiberg.catalogue import names as catalogue
from sage_seiberg.core.integers import integer
from sage_seiberg.core.store import Store
from sage_seiberg.core.stored import Stored
from sage_seiberg.core.theory import Theory
from sage_seiberg.formats import records
from sage_seiberg.networks import checkpoints
from sage_seiberg.networks.paper import sampling

MAX_NODES = 31  # a set of moves is one int32
MAX_DEPTH = 60  # a distance is one int8
GROUPS = "in-distribution", "figure-38", "figure-37", "figure-37-rank-free"
# The shipped networks finish their training on this group: the in-distribution seeds, and these sparse quivers without
# ranks, none of which is dual to a seed of the paper.
TRAINING = "training"
_SPARSE = (
    *("E7", "E8", "E10", "E12", "T(3,3,4)", "affine E7"),
    *("affine A(3,2)", "affine A(5,3)", "affine A(6,4)", "affine D5", "affine D8", "affine D11"),
)
Seeds = str | Iterable[Any] | Mapping[str, Any]


def in_parallel(jobs: Iterable[Any], total: int, n_jobs: int | None, progress: bool) -> list[Any]:
    """The results of joblib's delayed calls, in order."""
    parallel = Parallel(None if n_jobs is None else integer(n_jobs, "n_jobs"), return_as="generator")
    return list(tqdm(parallel(jobs), total=total, disable=not progress, leave=False))


def _group(name: str) -> dict[str, Theory]:
    """The seeds of a group, or else the one theory of this name."""
    if not name.startswith("figure-37") or name not in GROUPS:
        toric = catalogue.IN_DISTRIBUTION
        groups = {GROUPS[0]: toric, GROUPS[1]: catalogue.FIGURE_38, TRAINING: (*toric, *_SPARSE)}
        return {name: catalogue.named(name) for name in groups.get(name, (name,))}
    # Q1 and Q2 are the series A_n and D_n. The paper gives unit ranks where none are anomaly-free.
    series = [f"{family}({n})" for family in catalogue.FIGURE_37[:2] for n in range(4, 14)]
    seeds = {name: catalogue.named(name) for name in (*series, *catalogue.FIGURE_37[2:])}
    return {
        key: seed.with_ranks(None if name == GROUPS[3] else seed.ranks or [1] * seed.size)
        for key, seed in seeds.items()
    }


def named_seeds(seeds: Seeds) -> dict[str, Theory]:
    if isinstance(seeds, str) or hasattr(seeds, "theory") or isinstance(seeds, Theory):
        seeds = [seeds]
    named: dict[str, Theory] = {}
    for name, seed in seeds.items() if isinstance(seeds, Mapping) else enumerate(seeds):
        if isinstance(seed, str):
            named |= _group(seed) if isinstance(name, int) else {str(name): catalogue.named(seed)}
        elif isinstance(theory := getattr(seed, "theory", seed), Theory):
            named[f"seed {name}" if isinstance(name, int) else str(name)] = theory
        else:
            raise TypeError(f"a seed is a SeibergQuiver or a name, not {type(seed).__name__}")
    if not named:
        raise ValueError("a data set needs at least one seed")
    return named


@dataclass(frozen=True, repr=False, eq=False)
class PairSet(Stored):
    r"""
    Dual pairs with their distances, best first moves and splits. :func:`make_dataset` makes one.

    A pair's split depends only on the two quivers up to relabelling, with or without their ranks. So no
    pair is in two splits, even across data sets. Indexing with a mask or with row numbers gives a subset.

    EXAMPLES::

        sage: from sage_seiberg.learning import make_dataset
        sage: pairs = make_dataset("dP0", depth=1); pairs
        6 dual pairs from 1 seed
        sage: len(pairs[pairs.frame().distance == 2])
        3
    """

    seeds: dict[str, Theory]
    columns: dict[str, np.ndarray]
    command: str
    _home = "sage_seiberg.learning"

    def __post_init__(self) -> None:
        # A data set of release 0.1 knows only the labelled best moves. They stay best where relabelling is no shortcut.
        if "moves_up_to_relabelling" not in (columns := self.columns):
            same = columns["distance"] == columns["distance_up_to_relabelling"]
            columns["moves_up_to_relabelling"] = columns["moves"] * same[:, None]

    def _record(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        seeds = {name: records.to_record(records.Entry(seed)) for name, seed in self.seeds.items()}
        return {"seeds": seeds, "command": self.command}, self.columns

    @classmethod
    def _restored(cls, record: Any, version: int) -> Self:
        facts, columns = record
        seeds = {name: records.from_record(seed).theory for name, seed in facts["seeds"].items()}
        return cls(seeds, columns, facts["command"])

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Release 0.1 pickled the attributes."""
        vars(self).update(vars(PairSet(**state)))

    def __len__(self) -> int:
        return len(self.columns["seed"])

    def __repr__(self) -> str:
        return f"{len(self):,} dual pairs from {len(self.seeds)} seed{'s' * (len(self.seeds) != 1)}"

    def __getitem__(self, rows: Any) -> PairSet:
        rows = np.atleast_1d(np.arange(len(self))[rows])
        return PairSet(
            self.seeds, {name: column[rows] for name, column in self.columns.items()}, self.command
        )

    def frame(self) -> pd.DataFrame:
        r"""
        Return a row for each pair. Bit `k` of ``best_moves`` is set if node `k` starts a shortest path.

        EXAMPLES::

            sage: from sage_seiberg.learning import make_dataset
            sage: list(make_dataset("dP0", depth=1).frame())
            ['seed', 'nodes', 'distance', 'distance_up_to_relabelling', 'best_moves',
             'best_moves_up_to_relabelling', 'split']
        """
        columns = self.columns
        return pd.DataFrame(
            {
                "seed": pd.Categorical.from_codes(columns["seed"], list(self.seeds)),
                "nodes": np.array([seed.size for seed in self.seeds.values()])[columns["seed"]],
                **{name: columns[name].astype(int) for name in ("distance", "distance_up_to_relabelling")},
                "best_moves": columns["moves"][:, 0],
                "best_moves_up_to_relabelling": columns["moves_up_to_relabelling"][:, 0],
                "split": pd.Categorical.from_codes(columns["split"], sampling.SPLITS),
            }
        )

    def pair(self, row: int) -> tuple[Theory, Theory]:
        r"""
        Return the source and the target of a row, as the engine's theories.

        EXAMPLES::

            sage: from sage_seiberg import SeibergQuiver
            sage: from sage_seiberg.learning import make_dataset
            sage: source, target = map(SeibergQuiver.from_theory, make_dataset("dP0", depth=1).pair(0))
            sage: len(source.seiberg_path_to(target))
            1
        """
        seed = list(self.seeds.values())[self.columns["seed"][row]]
        source, target = (seed.dualize(word[word >= 0].tolist()) for word in self.columns["words"][row])
        return source, target

    def sample(self, each: int, split: str | None = None, seed: int = 0) -> PairSet:
        r"""
        Return at most ``each`` pairs for each node count and distance, from one split or from all.

        EXAMPLES::

            sage: from sage_seiberg.learning import make_dataset
            sage: make_dataset("dP2", depth=3).sample(2, "train")
            12 dual pairs from 1 seed
        """
        if split not in (None, *sampling.SPLITS):
            raise ValueError(f"the splits are {', '.join(sampling.SPLITS)}, not {split!r}")
        frame = self.frame().sample(frac=1, random_state=integer(seed, "seed"))
        frame = frame[frame.split == split] if split else frame
        return self[np.sort(frame.groupby(["nodes", "distance"]).head(max(0, integer(each, "each"))).index)]

    def save(self, path: checkpoints.Location) -> None:
        r"""
        Write the pairs as a safetensors file, which :meth:`load` reads.

        EXAMPLES::

            sage: from sage_seiberg.learning import PairSet, make_dataset
            sage: path = tmp_filename(ext=".safetensors")
            sage: make_dataset("dP0", depth=1).save(path)
            sage: PairSet.load(path)
            6 dual pairs from 1 seed
        """
        checkpoints.write(path, "data set", *self._record())

    @staticmethod
    def load(path: checkpoints.Location) -> PairSet:
        r"""
        Read the pairs that :meth:`save` wrote.

        EXAMPLES::

            sage: from sage_seiberg.learning import PairSet
            sage: PairSet.load("missing.safetensors")
            Traceback (most recent call last):
            ...
            FileNotFoundError: there is no data set file at missing.safetensors
        """
        pairs = PairSet._restored(checkpoints.read(path, "data set"), PairSet._version)
        if (pairs.columns["words"].max((1, 2)) >= pairs.frame().nodes).any():
            raise ValueError(f"{path} has a move at a node that its seed lacks")
        return pairs


class Quivers:
    """The theories of a data set, built once so that batches can be cut from them."""

    def __init__(self, pairs: PairSet) -> None:
        self._seed = pairs.columns["seed"]
        self._stores = [Store([seed], labelled=True) for seed in pairs.seeds.values()]
        self._states = np.zeros((len(pairs), 2), np.int64)
        for index, store in enumerate(self._stores):
            words = pairs.columns["words"][self._seed == index]
            states = np.zeros(words.shape[:2], np.int64)
            for moves in np.moveaxis(words, 2, 0):
                steps, places = np.unique((states * store.size + moves)[moves >= 0], return_inverse=True)
                states[moves >= 0] = store.build(*divmod(steps, store.size))[places]
                if (states < 0).any():
                    raise ValueError("the data set has a forbidden move")
            self._states[self._seed == index] = states

    def _gathered(
        self, rows: np.ndarray, read: Callable[[Store, np.ndarray], np.ndarray], dtype: type
    ) -> np.ndarray:
        seeds = self._seed[rows]
        size = self._stores[seeds[0]].size
        found: np.ndarray = np.empty((2, len(rows), size, size), dtype)
        for index in np.unique(seeds):
            states = self._states[rows[seeds == index]].T.ravel()
            found[:, seeds == index] = read(self._stores[index], states).reshape(2, -1, size, size)
        return found

    def logs(self, rows: np.ndarray) -> np.ndarray:
        """log(1 + matrix) for rows of one node count: the sources, and then the targets."""
        return self._gathered(rows, Store.logs, np.float32)

    def matrices(self, rows: np.ndarray) -> np.ndarray:
        """The matrices in the same order, with zeros for one that needs big integers."""
        return self._gathered(rows, Store.matrices, np.int64)


def make_dataset(
    seeds: Seeds = "in-distribution",
    pairs: int = 1000,
    depth: int | None = None,
    seed: int = 0,
    progress: bool = False,
    along_paths: bool = False,
    n_jobs: int | None = None,
) -> PairSet:
    r"""
    Draw pairs from the duality tree of each seed.

    INPUT:

    - ``seeds`` -- quivers or catalogue names, as a list or a dictionary by name. The paper's groups are
      ``"in-distribution"``, ``"figure-38"``, ``"figure-37"`` and ``"figure-37-rank-free"``;
      ``"training"`` is what the shipped networks learned.
    - ``pairs`` -- at most this many for each seed and distance
    - ``depth`` -- of the trees; distances go up to twice this. The default is the paper's: 6, or 5 above
      10 nodes.
    - ``seed`` -- of the random numbers
    - ``progress`` -- whether to show a progress bar
    - ``along_paths`` -- whether to move one end of each pair to a random place on a shortest path between
      them. The paper's pairs mostly join two leaves, where the best move is simply back towards the seed.
      These are the pairs that a search meets, and they train a better adviser.
    - ``n_jobs`` -- processes, as in joblib, whose ``parallel_config`` can also name a Dask cluster

    EXAMPLES::

        sage: from sage_seiberg import theories
        sage: from sage_seiberg.learning import make_dataset
        sage: make_dataset([theories.del_pezzo(3), "Y(3,1)"], pairs=5, depth=2)
        40 dual pairs from 2 seeds
    """
    named, pairs, seed = named_seeds(seeds), integer(pairs, "pairs"), integer(seed, "seed")
    deepest = 6 if depth is None else integer(depth, "depth")
    if pairs < 1 or seed < 0 or not 1 <= deepest <= MAX_DEPTH:
        raise ValueError(
            f"pairs must be positive, the seed not negative, and the depth from 1 to {MAX_DEPTH}"
        )
    for name, theory in named.items():
        if theory.size > MAX_NODES:
            raise ValueError(
                f"{name} has {theory.size} nodes; the seeds of a data set have at most {MAX_NODES}"
            )
    jobs = (
        delayed(sampling.draw)(
            theory,
            deepest - (depth is None and theory.size > 10),
            pairs,
            along_paths,
            default_rng([seed, index]),
        )
        for index, theory in enumerate(named.values())
    )
    parts = in_parallel(jobs, len(named), n_jobs, progress)
    for index, part in enumerate(parts):
        padding = [(0, 0), (0, 0), (deepest - part["words"].shape[2], 0)]
        part["words"] = np.pad(part["words"], padding, constant_values=-1)
        part["seed"] = np.full(len(part["words"]), index, np.int32)
    columns = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    shown = seeds if isinstance(seeds, str) else list(named)
    return PairSet(named, columns, f"make_dataset({shown!r}, {pairs=}, {depth=}, {seed=}, {along_paths=})")
