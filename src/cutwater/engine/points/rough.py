"""Solves transport between points as far as floats can tell, from coarse to fine.

A coarser problem merges neighbouring points in twos. Its plan gives the simplex method a first
basis, and its prices suggest the first entries. A tree of the columns finds the others.
"""

from __future__ import annotations

import numpy as np

from cutwater.engine.points.clouds import Clouds
from cutwater.engine.points.scout import lowest_entries
from cutwater.kernels.solvers.transport_simplex import Transport
from cutwater.kernels.support.exact_array import ExactArray
from cutwater.kernels.support.words import group_totals
from cutwater.kernels.topologies.cost_table import CostTable
from cutwater.kernels.topologies.distances import METRICS
from cutwater.kernels.topologies.point_tree import PointTree
from cutwater.results import Array

_COARSEST = 40  # A side with no more points than this is not merged.
_DEPTH = 4  # The most entries that one search finds for a row. 2 is a little slower.
_FIRST_DEPTH = 8  # The same for the search at the coarser problem's prices.
_NOISE = 4  # Rounding errors along a path of k arcs seldom add up to this many times sqrt(k) units.


def rough_simplex(clouds: Clouds, sign: int, outside: Array, masses: ExactArray) -> Transport:
    """Return a simplex whose basis is best for the rounded costs.

    The points must be in ``near_order``. ``outside`` is what each row pays for a unit that it
    keeps, in floats. ``masses`` has the supplies and then the demands.
    """
    clouds, height, width = clouds._replace(is_whole=False), len(clouds.x), len(clouds.y)
    # The table has the outside, and one entry whose cost tells how large any other can be.
    starts, first = np.minimum(np.arange(height + 1), 1), np.zeros(1, np.int32)
    table = CostTable(np.array([clouds.largest]), height, width, 1, starts, first, outside, True)
    simplex, tree = Transport(table, masses), PointTree(clouds.y, METRICS[clouds.metric], sign)
    if max(height, width) > _COARSEST:
        _start_from_coarser(simplex, clouds, sign, outside, masses)
    nothing, noise = np.zeros(max(height, width)), _NOISE * (height + width) ** 0.5 * simplex.unit
    while True:
        prices = simplex.prices()
        limits = prices[width + 1 : -1] - 0.75 * simplex.unit
        tree.set_prices(-prices[:width], nothing, clouds.largest, False)
        found = tree.gaining(clouds.x, limits, nothing, _DEPTH)
        # The entries of the outside and of the dummy row can gain too.
        kept, unmet = np.flatnonzero(outside < limits), np.flatnonzero(prices[:width] < 0)
        rows = np.concatenate((found[0], kept, np.full_like(unmet, height)), dtype=np.int32)
        cols = np.concatenate((found[1], np.full_like(kept, width), unmet), dtype=np.int32)
        # Where all plans tie, rounding alone makes gains, and more pivots would only chase them.
        gains = limits[found[0]] - prices[found[1]] - found[2]
        if not len(rows) or (len(gains) >= height and gains.max() < noise):
            return simplex
        costs = np.concatenate((found[2], outside[kept], nothing[: len(unmet)]))
        simplex.improve(rows, cols, costs, height + width)


def _start_from_coarser(
    simplex: Transport, clouds: Clouds, sign: int, outside: Array, masses: ExactArray
) -> None:
    """Plant the coarser problem's plan, and improve it with the entries that its prices favour."""
    counts = [len(points) for points in clouds[:2]]
    sizes = [2 if count > max(_COARSEST, max(counts) // 4) else 1 for count in counts]
    groups = [np.arange(count) // size for count, size in zip(counts, sizes, strict=True)]
    x, y = (
        points if size == 1 else _midpoints(points)
        for points, size in zip(clouds[:2], sizes, strict=True)
    )
    totals = group_totals(masses, np.append(groups[0], len(x) + groups[1]), len(x) + len(y))
    coarse = rough_simplex(clouds._replace(x=x, y=y), sign, outside[:: sizes[0]].copy(), totals)
    ends, members = coarse.arcs_from_leaves(), np.indices(sizes).reshape(2, -1)
    rows, cols = (sizes[axis] * ends[axis, :, None] + members[axis] for axis in (0, 1))
    is_real = (rows < counts[0]) & (cols < counts[1])
    rows, cols = (lines[is_real].astype(np.int32) for lines in (rows, cols))
    planted = rows, cols, sign * clouds.between(rows, cols)
    simplex.plant(*planted)
    # The shorter side gets the prices that fit the other's coarse ones, and the longer searches it.
    long = int(counts[1] > counts[0])
    prices = (coarse.prices()[len(y) + 1 : -1], -coarse.prices()[: len(y)])[long]
    _, near, costs = lowest_entries(clouds, sign, (x, y)[long], prices, clouds[:2][1 - long], 1)
    prices = costs - prices[near]
    depth = _FIRST_DEPTH * sum(counts) // (2 * counts[long])
    found = lowest_entries(clouds, sign, clouds[:2][1 - long], prices, clouds[:2][long], depth)
    rows, cols, costs = map(np.append, (found[long], found[1 - long], found[2]), planted)
    order = np.unique(rows.astype(np.int64) * counts[1] + cols, return_index=True)[1]
    simplex.improve(rows[order], cols[order], costs[order], 2**62)


def _midpoints(points: Array) -> Array:
    middles = points[::2].copy()
    middles[: len(points) // 2] += (points[1::2] - points[:-1:2]) / 2
    return middles
