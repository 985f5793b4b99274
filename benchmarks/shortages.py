"""Plans in which stock may be left and demand may go unmet. The peers get extra nodes for that."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

import cutwater
from benchmarks import costs, jobs
from benchmarks.cost_networks import of_groups
from benchmarks.timing import Race

_UNUSED_COST = 1


def _lanes(rng, nodes):
    """A few depots in a town hold nine tenths of what the customers want."""
    roads, supplies = jobs.town(rng, nodes), np.zeros(nodes, int)
    depots, customers = np.split(rng.choice(nodes, nodes // 10, replace=False), [5])
    supplies[customers] = -rng.integers(1, 10, len(customers))
    supplies[depots] = -0.9 * supplies.sum() // len(depots)
    penalties = rng.integers(10, 60, nodes) * round(nodes**0.5)

    def solve():
        network = cutwater.Network(*roads[:3], nodes, costs=roads[3])
        prices = {"unused_cost": _UNUSED_COST, "unmet_cost": penalties}
        return cutwater.min_cost_flow(network, supplies, **prices).cost

    left = depots, nodes, supplies[depots], _UNUSED_COST
    short = nodes, customers, -supplies[customers], penalties[customers]
    return solve, of_groups(np.append(supplies, -supplies.sum()), roads, left, short)


def _table(rng, rows, cols):
    rates = (1000 * cdist(rng.random((rows, 2)), rng.random((cols, 2)))).astype(int)
    stock, wanted = rng.integers(1, 18 * cols // rows, rows), rng.integers(1, 20, cols)
    penalties = rng.integers(50, 500, cols)

    def solve():
        prices = {"unused_cost": _UNUSED_COST, "unmet_cost": penalties}
        return cutwater.transport(rates, stock, wanted, **prices).cost

    padded = np.block([[rates, np.full((rows, 1), _UNUSED_COST)], [penalties, 0]])
    supplies = np.concatenate((stock, [wanted.sum()], -wanted, [-stock.sum()]))
    ends = np.arange(rows + 1)[:, None], rows + 1 + np.arange(cols + 1)
    return solve, of_groups(supplies, (*ends, supplies.max(), padded), rows=rows + 1)


def shortages(seed):
    rng = np.random.default_rng(seed)
    for make, *sizes in (
        (_lanes, [300], [3000], [30_000]),
        (_table, (10, 40), (20, 5000), (800, 1000)),
    ):
        for size in sizes:
            solve, net = make(rng, *size)
            title = f"{make.__name__[1:]}, {'x'.join(map(str, size))}"
            yield Race(title, solve, None, peer=partial(costs.fastest, solve, net))
