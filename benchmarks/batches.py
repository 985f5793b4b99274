"""Many small tables in one call, against ``lapcpp.lapjv_batch`` on one thread and a loop of POT."""

from functools import partial

import lapcpp
import numpy as np
import ot

import cutwater
from benchmarks.timing import Figure, Race, best_time, in_child

ENTRIES = 2_000_000  # In each batch.


def distances(rng, count, rows, cols):
    return np.linalg.norm(rng.random((count, rows, 1, 2)) - rng.random((count, 1, cols, 2)), axis=3)


def _narrow(rng, *shape):
    return distances(rng, *shape).astype(np.float32)


def _gated(rng, *shape):
    """As a tracker makes them: distant pairs share one huge cost."""
    costs = distances(rng, *shape)
    return np.where(costs < 0.15, costs, 1e5)


BATCHES = (
    ("distances", distances, 6, 6),
    ("distances", distances, 20, 20),
    ("distances", distances, 64, 64),
    ("uniform floats", lambda rng, *shape: rng.random(shape), 32, 32),
    ("float32", _narrow, 100, 12),
    ("float32", _narrow, 300, 25),
    ("integers below 10", lambda rng, *shape: rng.integers(0, 10, shape), 20, 20),
    ("gated distances", _gated, 40, 40),
)


def _shares(rng, *shape):
    masses = np.exp(rng.normal(size=shape))
    return masses / masses.sum(axis=-1, keepdims=True)


def _uniform(rng, *shape):
    return np.full(shape, 1 / shape[-1])


PLANS = (
    ("distances", distances, _shares, 6, 6),
    ("distances", distances, _shares, 20, 23),
    ("distances", distances, _shares, 64, 64),
    ("distances, equal masses", distances, _uniform, 32, 32),
    ("float32", _narrow, _shares, 100, 12),
    ("integers below 10", lambda rng, *shape: rng.integers(0, 10, shape), _shares, 20, 20),
)


def ours(tables, workers=1):
    return cutwater.assign_many(tables, workers=workers).costs


def theirs(tables):
    return lapcpp.lapjv_batch(tables, tables.shape[1] != tables.shape[2], n_threads=1)[0]


def our_plans(problems, workers=1):
    return cutwater.transport_many(*problems, workers=workers).costs


def their_plans(problems):
    tables, *sides = problems
    return [
        np.vdot(ot.emd(*masses, costs), costs)
        for costs, *masses in zip(tables.astype(float), *sides, strict=True)
    ]


def _race(title, solve, rival, name, problems):
    def peer(_):
        seconds, costs = in_child(partial(best_time, partial(rival, problems)))
        assert np.allclose(solve(problems), costs, rtol=1e-6)
        return seconds, name

    return Race(title, lambda: float(solve(problems).sum()), None, peer=peer)


def _tables(seed):
    rng = np.random.default_rng(seed)
    for name, make, rows, cols in BATCHES:
        tables = make(rng, ENTRIES // (rows * cols), rows, cols)
        yield f"{len(tables):,} tables of {rows}x{cols}, {name}", tables


def _plans(seed):
    rng = np.random.default_rng(seed)
    for name, make, weigh, rows, cols in PLANS:
        count = ENTRIES // (10 * rows * cols)
        problems = make(rng, count, rows, cols), weigh(rng, count, rows), weigh(rng, count, cols)
        yield f"{count:,} plans of {rows}x{cols}, {name}", problems


def batches(seed):
    return (_race(title, ours, theirs, "lapcpp", tables) for title, tables in _tables(seed))


def transport_batches(seed):
    return (_race(title, our_plans, their_plans, "POT", given) for title, given in _plans(seed))


def two_workers(seed):
    for solve, named in ((ours, _tables(seed)), (our_plans, _plans(seed))):
        for title, given in named:
            one, two = (best_time(partial(solve, given, workers)) for workers in (1, 2))
            assert np.array_equal(one[1], two[1])
            yield Figure(title, one[0] / two[0], "x as fast as one worker")


SUITES = {"two_workers": two_workers}
