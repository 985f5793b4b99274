"""Hands a network that is an assignment to the solver for assignments.

That solver works in floats, so its answer serves only as a start. It is nearly always optimal
already.
"""

from __future__ import annotations

import numpy as np

from cutwater.engine.costs.state import CostState
from cutwater.engine.tables.matrix import starts_of
from cutwater.kernels.solvers.assigner import Assigner, Crowded
from cutwater.kernels.topologies.cost_table import CostTable

# With whole costs, prices stay feasible when they are all rounded down. This offset keeps them away
# from whole numbers, where a float's error could change the rounding.
_OFFSET = 0.382


def start_as_assignment(state: CostState) -> bool:
    """Set the flows and prices, if the network is a feasible assignment. Returns whether it is."""
    tails, heads, costs, capacities, excess, _ = state.task
    if not len(tails) or not 0 < (amount := excess.item(tails.item(0))) == -excess[heads[0]]:
        return False
    senders, takers = np.flatnonzero(excess == amount), np.flatnonzero(excess == -amount)
    size = len(senders)
    if len(takers) != size or np.count_nonzero(excess) != 2 * size or capacities.min() < amount:
        return False
    numbers = np.full((2, len(excess)), -1, np.int32)
    numbers[0, senders] = numbers[1, takers] = np.arange(size)
    rows, cols = numbers[0].take(tails), numbers[1].take(heads)
    if min(rows.min(), cols.min()) < 0:
        return False
    order = np.argsort(rows, kind="stable") if (rows[1:] < rows[:-1]).any() else slice(None)
    assigner = Assigner(CostTable(costs[order], size, size, 1, starts_of(rows, size), cols[order]))
    try:
        assigner.solve()
    except Crowded:
        return False
    values, chosen, prices = np.empty(size), np.empty(size, np.int32), assigner.market.price_array
    assigner.market.measure(values, chosen)
    used = np.flatnonzero(chosen.take(rows) == cols)
    if len(used) > size:  # Keep only the cheapest of parallel arcs.
        used = used[np.lexsort((costs[used], rows[used]))]
        used = used[np.append(True, np.diff(rows[used]) != 0)]
    state.flows[used], state.excess[:] = amount, 0
    base = prices.min() + _OFFSET
    state.prices[senders], state.prices[takers] = np.floor(base - values), np.floor(base - prices)
    return True
