"""Random grids with prices, and two independent ways to cut them."""

import itertools
import math

import numpy as np
from oracles import exact_array
from samples import NUMBERS

from cutwater import Network, UnboundedError, min_cut


def random_grid(rng, sorts, shape):
    def numbers(shape, infinite, signed=False):
        shape = [length if rng.random() < 0.85 else 1 for length in shape]
        table = NUMBERS[rng.choice(sorts)](rng, math.prod(shape)).reshape(shape)
        table = np.where(rng.random(shape) < 0.3, -table, table) if signed else table
        if not infinite:
            return table
        return np.where(
            rng.random(shape) < infinite,
            math.inf,
            table if table.dtype == float else table.astype(object),
        )

    hard_costs, hard_links = rng.choice([0, 0, 0.08], 2)
    links, offsets = {}, rng.integers(-2, 3, (rng.integers(0, 6), len(shape))).tolist()
    for offset in map(tuple, offsets + np.eye(len(shape), dtype=int).tolist()[: rng.integers(4)]):
        if any(offset) and tuple(-step for step in offset) not in links:
            pair = numbers(shape, hard_links), numbers(shape, hard_links)
            links[offset] = pair if rng.random() < 0.5 else pair[0]
    landing = {offset: links[offset] for offset in links if (np.abs(offset) < shape).all()}
    if not landing or np.gcd.reduce([*links], None) > 1:
        links = landing  # Offsets that look like metres are refused.
    cost_in = np.broadcast_to(numbers(shape, hard_costs, True), shape)
    return cost_in, numbers(shape, hard_costs, True), links


def exact(table, shape):
    return exact_array(np.broadcast_to(table, shape)).ravel().tolist()


def listed(cost_in, cost_out, links):
    """The costs, and each (tail, head, price)."""
    shape, arcs = cost_in.shape, []
    number = {cell: index for index, cell in enumerate(np.ndindex(shape))}
    for offset, prices in links.items():
        pair = prices if isinstance(prices, tuple) else (prices, prices)
        for cell, forward, backward in zip(number, *(exact(p, shape) for p in pair), strict=True):
            if (other := number.get(tuple(np.add(cell, offset).tolist()))) is not None:
                arcs += [(number[cell], other, forward), (other, number[cell], backward)]
    return exact(cost_in, shape), exact(cost_out, shape), arcs


def by_brute_force(inside, outside, arcs):
    costs = {}
    for mask in itertools.product((False, True), repeat=len(inside)):
        paid = [inside[cell] if chosen else outside[cell] for cell, chosen in enumerate(mask)]
        paid += [price for tail, head, price in arcs if mask[tail] and not mask[head]]
        if math.inf not in paid:
            costs[mask] = sum(paid)
    least = min(costs.values(), default=None)
    best = [mask for mask in costs if costs[mask] == least]
    return least, {"smallest": np.all(best, axis=0), "largest": np.any(best, axis=0)}


def by_network(inside, outside, arcs):
    source, sink, total = len(inside), len(inside) + 1, 0
    for cell, costs in enumerate(zip(inside, outside, strict=True)):
        base = min(0, *costs)
        one, other = (cost if cost == math.inf else cost - base for cost in costs)
        arcs, total = [(cell, sink, one), (source, cell, other), *arcs], total + base
    net = Network(*zip(*arcs, strict=True))
    try:
        cuts = {side: min_cut(net, source, sink, side) for side in ("smallest", "largest")}
    except UnboundedError:
        return None, {}
    return total + cuts["largest"].value, {side: cut.source_side[:-2] for side, cut in cuts.items()}
