"""Networks with costs and supplies."""

import math
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import Delaunay


class CostNetwork(NamedTuple):
    tails: np.ndarray
    heads: np.ndarray
    capacities: np.ndarray
    costs: np.ndarray
    supplies: np.ndarray
    rows: int = 0  # If it is a whole table of transport, in reading order.


def of_groups(supplies, *groups, rows=0):
    """Each group is (tails, heads, capacities, costs). Arcs are sorted by their ends."""
    columns = zip(*(map(np.ravel, np.broadcast_arrays(*group)) for group in groups), strict=True)
    tails, heads, *numbers = (np.concatenate(column).astype(np.int64) for column in columns)
    order = np.lexsort((heads, tails))
    order = order[tails[order] != heads[order]]
    return CostNetwork(*(column[order] for column in (tails, heads, *numbers)), supplies, rows)


def _shares(rng, total, count):
    return np.diff([0, *np.sort(rng.choice(total - 1, count - 1, replace=False)) + 1, total])


def netgen(rng, nodes, degree):
    """After Klingman, Napier and Stutz: random arcs, over dear chains that make it feasible."""
    ends, supplies = math.isqrt(nodes), np.zeros(nodes, int)
    supplies[:ends], groups = _shares(rng, 1000 * ends, ends), []
    chains = np.array_split(rng.permutation(np.arange(ends, nodes - ends)), ends)
    for source, chain in enumerate(chains):
        sinks, supply = nodes - 1 - rng.integers(0, ends, 3), supplies[source]
        np.subtract.at(supplies, sinks, rng.multinomial(supply, [1 / 3] * 3))
        groups += [([source, *chain[:-1]], chain, supply, 10_000)]
        groups += [(rng.choice(chain, 3), sinks, supply, 10_000)]
    count = nodes * (degree - 1)
    tails, heads = rng.integers(0, nodes - ends, count), rng.integers(ends, nodes, count)
    numbers = rng.integers(1, 1001, count), rng.integers(1, 10_001, count)
    return of_groups(supplies, *groups, (tails, heads, *numbers))


def goto(rng, nodes):
    """After Goldberg's grid on a torus: long arcs are thin, and one dear path takes the rest."""
    height = round(nodes ** (1 / 3))
    grid = np.arange(nodes // height * height).reshape(height, -1)
    sink, groups = grid.size, []
    for step in range(1, 5):
        heads = np.hstack((grid[:, step:], np.full((height, step), sink)))
        capacities = 1 + rng.integers(0, 10_000 // 4 ** (step - 1), grid.shape)
        groups += [(grid, heads, capacities, rng.integers(0, 1001, grid.shape))]
        groups += [(0, grid[:, step - 1], capacities[:, -1], rng.integers(0, 1001, height))]
    for step in (1, 2):
        numbers = rng.integers(1, 10_001, grid.shape), rng.integers(0, 9, grid.shape)
        groups += [(grid, np.roll(grid, -step, axis=0), *numbers)]
    groups += [(grid, rng.integers(0, sink, grid.shape), *rng.integers(1, 16, (2, *grid.shape)))]
    supplies, path = np.zeros(sink + 1, int), np.append(grid.T, sink)
    supplies[[0, sink]] = 8000 * height, -8000 * height
    return of_groups(supplies, *groups, (path[:-1], path[1:], supplies[0], 1000 // height))


def grid(rng, rows, cols):
    """From the left side to the right."""
    cells, supplies = np.arange(rows * cols).reshape(rows, cols), np.zeros((rows, cols), int)
    supplies[:, 0], supplies[:, -1], groups = 200, -200, []
    for one, other in ((cells[:, :-1], cells[:, 1:]), (cells[:-1], cells[1:])):
        for ends in ((one, other), (other, one)):
            groups += [
                (*ends, rng.integers(200, 1000, one.shape), rng.integers(1, 10_000, one.shape))
            ]
    return of_groups(supplies.ravel(), *groups)


def streets(rng, nodes):
    """The ends and the lengths of a connected plane graph, with three streets at most corners."""
    points = rng.random((nodes, 2))
    points = points[np.lexsort((points[:, 1], (points[:, 0] * 20).astype(int)))]
    sides = np.sort(Delaunay(points).simplices[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2))
    ones, others = np.unique(sides, axis=0).T.astype(np.int64)
    lengths = np.hypot(*(points[ones] - points[others]).T) * math.sqrt(nodes)
    ends = ones.astype(np.int32), others.astype(np.int32)  # SciPy 1.11 takes no wider indices.
    tree = minimum_spanning_tree(coo_array((lengths, ends), (nodes, nodes))).tocoo()
    kept = np.isin(ones * nodes + others, tree.row.astype(np.int64) * nodes + tree.col)
    kept |= (rng.random(len(ones)) < 0.3) & (lengths < 2)
    return ones[kept], others[kept], lengths[kept]


def roads(rng, nodes):
    """A few depots and customers. What the roads cannot carry goes by a dear detour."""
    ones, others, lengths = streets(rng, nodes)
    numbers = rng.choice([40, 60, 80, 100], len(ones)), 1 + (100 * lengths).astype(int)
    ends, supplies = rng.choice(nodes, (2, math.isqrt(nodes) // 10), False), np.zeros(nodes, int)
    supplies[ends[0]], supplies[ends[1]] = 100, -100
    detours = *ends, 100, 500 * math.isqrt(nodes)
    return of_groups(supplies, (ones, others, *numbers), (others, ones, *numbers), detours)


def assignment(rng, side, degree):
    jobs = np.column_stack((rng.permutation(side), rng.integers(0, side, (side, degree - 1))))
    arcs = np.arange(side)[:, None], side + jobs, 1, rng.integers(1, 10**5, jobs.shape)
    return of_groups(np.repeat([1, -1], side), arcs)


def transport(rng, rows, cols, in_the_plane=True, most=100):
    """Every pair is joined. With a ``most`` of 1, it is an assignment."""
    total, (here, there) = (
        max(rows, cols) * (most + 1) // 2,
        (rng.random((n, 2)) for n in (rows, cols)),
    )
    costs = 10**5 * np.hypot(*(here[:, None] - there).transpose(2, 0, 1)) ** 2
    costs = costs if in_the_plane else rng.integers(1, 10**5, costs.shape)
    supplies = np.concatenate((_shares(rng, total, rows), -_shares(rng, total, cols)))
    arcs = np.arange(rows)[:, None], rows + np.arange(cols), total, costs
    return of_groups(supplies, arcs, rows=rows)
