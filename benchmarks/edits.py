"""Solving again after an edit, and many pits at once."""

import math
import time
from functools import partial
from statistics import median

import numpy as np

import cutwater
from benchmarks import grids, networks, photographs
from benchmarks.timing import Figure, Race, best_time, in_child

_PHOTOGRAPHS = [
    (photographs.colour_model, "coffee", 4),
    (photographs.colour_model, "rocket", 8),
    (photographs.colour_model, "retina", 4),
    (photographs.seeds, "astronaut", 4),
    (photographs.seeds, "coins", 8),
]


def _strokes(rng, costs):
    """Each makes one choice dear on a bar of pixels."""
    rows, cols = costs[0].shape
    for number in range(20):
        size = (7, cols // 6) if rng.random() < 0.5 else (rows // 6, 7)
        top, left = rng.integers((rows - size[0], cols - size[1]))
        where = slice(top, top + size[0]), slice(left, left + size[1])
        yield where, np.full(size, 1000.0 * (number % 2)), np.full(size, 1000.0 * (1 - number % 2))


def _drifts(rng, costs):
    """As when a colour model is fitted again: costs that are alike change alike."""
    gains = costs[1] - costs[0]
    for _ in range(5):
        gains = gains + 0.05 * gains.std() * np.sin(rng.uniform(1, 3) * gains + rng.uniform(0, 6))
        yield ..., np.maximum(-gains, 0), np.maximum(gains, 0)


def _our_edits(problem, edits):
    cut = cutwater.grid_cut(*problem)
    assert cut.mask.size
    start = time.perf_counter()
    for edit in edits:
        cut = cut.update(*edit)
        assert cut.mask.size
    return time.perf_counter() - start, cut.value


def _pymaxflow_edits(problem, edits, reuse_trees):
    graph, nodes, value = grids.pymaxflow_grid(*problem)
    cost_in, cost_out = (costs.copy() for costs in problem[:2])
    start = time.perf_counter()
    for where, new_in, new_out in edits:
        graph.add_grid_tedges(nodes[where], new_out - cost_out[where], new_in - cost_in[where])
        cost_in[where], cost_out[where] = new_in, new_out
        if reuse_trees:
            graph.mark_grid_nodes(nodes[where])
        value = graph.maxflow(reuse_trees=reuse_trees)
        graph.get_grid_segments(nodes)
    return time.perf_counter() - start, value


def _against_pymaxflow(make_edits, reuses, seed):
    rng = np.random.default_rng(seed)
    for make, name, neighbours in _PHOTOGRAPHS:
        image = make(rng, name, neighbours)
        problem = *grids.costs_of(image), image.links
        edits = list(make_edits(rng, problem))
        ours, value = in_child(partial(_our_edits, problem, edits))
        theirs, found = min(in_child(partial(_pymaxflow_edits, problem, edits, r)) for r in reuses)
        assert math.isclose(value, found, rel_tol=1e-8)
        title = f"{name}, {make.__name__.replace('_', ' ')}, {ours / len(edits) * 1e3:.1f} ms each"
        yield Figure(title, ours / theirs, "x PyMaxflow's time", 0.5)


def strokes(seed):
    return _against_pymaxflow(_strokes, [True], seed)


def drift(seed):
    return _against_pymaxflow(_drifts, [True, False], seed)


def _edit_each(arcs, some):
    """The time of a cold solve, and those of knocking out or doubling each arc in turn."""
    capacities = arcs.capacities.copy()

    def cold():
        net = cutwater.Network(arcs.tails, arcs.heads, capacities, arcs.nodes)
        return cutwater.max_flow(net, arcs.source, arcs.sink)

    seconds, flow = best_time(cold, 3)
    times = []
    for number, arc in enumerate([*some, *flow.cut.arcs[:: len(flow.cut.arcs) // 6 + 1]]):
        capacity = capacities[arc] * (number % 2 * 2)
        taken, after = best_time(partial(flow.update, arc, capacity), 1)
        times.append(taken)
    capacities[arc] = capacity
    assert after.value == cold().value
    return seconds, times


def one_arc(seed):
    rng = np.random.default_rng(seed)
    photograph = photographs.colour_model(rng, "coffee", 4)
    for name, arcs in {
        "photograph, integers": photograph.in_hundredths().arcs(),
        "photograph, floats": photograph.arcs(),
        "GENRMF": networks.genrmf(rng, 64, 50),
        "random levels": networks.random_levels(rng, 1000, 330),
        "shuffled volume": networks.shuffled(rng, networks.image(rng, 52, 52, 52)),
    }.items():
        cold, times = in_child(partial(_edit_each, arcs, rng.integers(0, len(arcs.tails), 60)))
        title = f"{name}, {len(arcs.tails) / 1e6:.1f}M arcs, {cold * 1e3:.0f} ms cold"
        yield Figure(f"{title}: median", median(times) / cold, "x the cold solve", 0.05)
        yield Figure(f"{title}: slowest", max(times) / cold, "x the cold solve", 1.5)


def _our_pits(gains, costs, benches, factors, floor):
    offsets = grids.cone(benches)
    nest = cutwater.nested_closures(gains, costs, offsets=offsets, factors=factors, floor=floor)
    assert nest.shell.size
    return nest.values.tolist()


def _mineflow_pits(gains, costs, benches, factors, floor, _):
    """By the quicker of its two calls, which asks only for the values that it needs."""
    model, gain, cost = grids.mineflow_model(gains.shape, benches), gains.ravel(), costs.ravel()

    def values(index, rows):
        rows = slice(None) if rows is None else rows
        weights = factors[index] * gain[rows] - cost[rows]
        return weights if floor is None else np.maximum(weights, floor.ravel()[rows])

    def solve():
        return model().nested_pit_numbers(values, len(factors), threads=1)[1]

    seconds, found = in_child(partial(best_time, solve))
    assert found == in_child(partial(_our_pits, gains, costs, benches, factors, floor))
    return seconds, "pymineflow"


def nested_pits(seed):
    models = (model for model in grids.block_models(seed) if model[1].size < 2e6)
    for (name, values, benches), count in zip(models, (100, 50, 32, 64, 32), strict=False):
        gains, costs = np.maximum(values, 0), count * np.maximum(-values, 0)
        factors = [count // 4 + step for step in range(count)]
        title = f"{name}, {values.size / 1e6:.1f}M blocks, {benches} benches, {count} pits"
        problems = {title: (gains, costs, benches, factors, None)}
        if benches > 3:  # Milling takes a third of the mean revenue of ore, at the full price.
            milling = count * int(gains[gains > 0].mean()) // 3 * (gains > 0)
            mining = np.where(gains > 0, int(np.median(costs[costs > 0])), costs)
            problems[f"{title}, with a dump"] = gains, mining + milling, benches, factors, -mining
        for title, problem in problems.items():
            solve, peer = (partial(one, *problem) for one in (_our_pits, _mineflow_pits))
            yield Race(title, solve, None, peer=peer)


SUITES = {suite.__name__: suite for suite in (strokes, drift, one_arc)}
