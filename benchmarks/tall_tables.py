"""Many rows with quotas on a few columns: ranked choices, and colours to their centres."""

from functools import partial

import numpy as np
import sparse_ot
from scipy.spatial.distance import cdist

import cutwater
from benchmarks.peers import solved_by_ortools, whole_costs
from benchmarks.tables import _PHOTOGRAPHS, _patches, _pot, _race


def ranks(rng, rows, cols):
    """Each person ranks all the choices, of which some are popular."""
    return (np.linspace(0, 4, cols) + rng.normal(size=(rows, cols))).argsort(1).argsort(1)


def colours(rng, rows, cols):
    """Squared distances from pixels of a photograph to the centres that k-means starts to find."""
    pixels = _patches(rng, rng.choice(_PHOTOGRAPHS), rows, 1)
    centres = rng.choice(np.unique(pixels, axis=0), cols, replace=False)
    nearest = cdist(pixels, centres).argmin(axis=1)
    means = [pixels[nearest == centre].mean(axis=0) for centre in range(cols)]
    return cdist(pixels, means, "sqeuclidean")


def _ortools(costs, supplies, demands):
    rows, cols = np.indices(costs.shape, np.int32).reshape(2, -1)
    solver, arcs = solved_by_ortools(
        rows, len(costs) + cols, supplies[rows], whole_costs(costs), np.append(supplies, -demands)
    )
    return solver.flows(arcs).reshape(costs.shape)


def _peers(costs, supplies, demands, total):
    """The problem's masses are these integers divided by ``total``."""

    def cost_of(flows):
        return (flows * costs).sum() / total

    floats = supplies.astype(float), demands.astype(float)
    by_sparse_ot = partial(sparse_ot.emd, *floats, costs.astype(float), numItermax=10**9)
    return {
        "OR-Tools": (partial(_ortools, costs, supplies, demands), cost_of),
        "sparse-ot": (by_sparse_ot, lambda shares: cost_of(shares) * supplies.sum()),
        "POT": (_pot(costs, *floats, costs)["POT"][0], cost_of),
    }


def _cost(call, *problem, **options):
    return call(*problem, **options).cost


def tall_tables(seed):
    rng = np.random.default_rng(seed)
    for make, rows, cols, form in (
        (ranks, 60_000, 5, "quotas"),
        (ranks, 16_000, 20, "quotas"),
        (ranks, 100_000, 10, "unit masses"),
        (ranks, 30_000, 8, "integer masses"),
        (colours, 16_000, 16, "quotas"),
        (colours, 100_000, 10, "quotas"),
        (colours, 20_000, 100, "quotas"),
        (colours, 50_000, 8, "shares"),
        (colours, 32_000, 32, "integer masses"),
        (colours, 30_000, 20, "shares, wide"),
    ):
        costs = make(rng, rows, cols)
        supplies = rng.integers(1, 20, rows) if form == "integer masses" else np.ones(rows, int)
        demands = np.bincount(np.arange(supplies.sum()) % cols)
        total = rows if form.startswith("shares") else 1
        if form.endswith("wide"):
            costs, supplies, demands = np.ascontiguousarray(costs.T), demands, supplies
        if form == "quotas":
            solve = partial(_cost, cutwater.assign, costs, quotas=demands)
        else:
            masses = (supplies, demands) if total == 1 else (supplies / total, demands / total)
            solve = partial(_cost, cutwater.transport, costs, *masses)
        peers = partial(_peers, costs, supplies, demands, total)
        yield _race(f"{make.__name__} {rows}x{cols}, {form}", solve, peers)
