"""Denoises by total variation exactly, from a solution in whole units.

Two neighbours whose link has much room both ways are taken to share a level, and become one node.
A full link between two levels that are far apart is taken to stay full. The few links that are
left are settled by exact splitting.

Those guesses are then checked. Each full link must still lead downhill. No more mass then crosses
such a link, so these links divide the nodes into basins. In each basin, the mass that has yet to
move must be less than the room, so that it can move within each group. If the check fails, fewer
guesses are made, and in the end none.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.lines import Lines
from cutwater.arithmetic.numbers import times_power_of_two
from cutwater.certificates import Levels, RoughFlow
from cutwater.engine.cuts.parametric import PricedPieces
from cutwater.engine.cuts.rough_levels import (
    CEILING,
    LEVEL_BITS,
    Denoising,
    RoughLevels,
    listed,
    rough_levels,
)
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.neighbourhood import ListedPairs
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import concatenate, in_common, products
from cutwater.exact.rounding import largest_size
from cutwater.exact.sums import sums_by
from cutwater.kernels.topologies.terraces import components
from cutwater.results import Array

# A basin's first margin is _BASIN_MARGIN times its own rounding error, but no more than
# _TOTAL_MARGIN times that of all the nodes. Each failed check multiplies the margins by _GROWTH.
_BASIN_MARGIN, _TOTAL_MARGIN, _GROWTH = 64, 8, 1024
# A full link is first taken to stay full if its levels differ by more than this. A level is a mean,
# so unlike a margin, its error does not grow with the number of nodes.
_FIRST_DROP = 2.0**12
# One unit of mass moves a lighter group than this across all the levels, so its rough level says
# nothing, and no link at it is taken to stay full. A group of weight 0 therefore has no mass.
_LIGHT = 2.0**-LEVEL_BITS


class Grouped(NamedTuple):
    """A denoising problem in which each group of nodes is contracted to one node.

    A mass is a value times its weight. Prices and masses are integers over ``denominator``.
    """

    masses: Array
    weights: Amounts
    arcs: ArcList
    prices: Amounts
    denominator: int


class Terraced(NamedTuple):
    """A problem that cuts have solved. ``floats`` has each node's level as the nearest float."""

    exact: Levels
    floats: Array
    rough: RoughFlow

    def levels(self) -> Levels:
        return self.exact

    def flow(self) -> RoughFlow:
        return self.rough


def solved_by_cuts(problem: Denoising) -> Terraced:
    state, pairs, arcs = problem.pairs.listed_state(CEILING)
    if not pairs.nodes:
        levels = Levels(pairs.ones, *np.empty((2, 0), object))
        return Terraced(levels, np.empty(0), RoughFlow(np.empty(0), 0, 0))
    problem = problem._replace(pairs=pairs)
    rough = rough_levels(problem, state, arcs)
    del state, arcs
    return Terraced(*exact_levels(problem, rough), rough.flow)


def exact_levels(problem: Denoising, rough: RoughLevels) -> tuple[Levels, Array]:
    """Find the exact levels. Also returns each node's level as the nearest float."""
    pairs, caution, has_light = listed(problem.pairs), 1.0, rough.weights.min() < _LIGHT
    while True:
        is_steep = rough.drops > caution * _FIRST_DROP
        # Which links at light nodes stay full depends on the groups, so all is then one basin.
        basin = np.zeros(pairs.nodes, np.int32) if has_light else _components(pairs, ~is_steep)[0]
        errors = np.bincount(basin, rough.errors)
        margins = caution * np.minimum(_BASIN_MARGIN * errors, _TOTAL_MARGIN * errors.sum())
        is_wide = rough.rooms > margins.take(basin).take(pairs.ones)
        group, count = _components(pairs, is_wide)
        if has_light:
            is_heavy = (np.bincount(group, rough.weights) >= _LIGHT)[group]
            is_steep &= is_heavy[pairs.ones] & is_heavy[pairs.others]
        slopes = is_steep * np.where(rough.is_downhill, np.int8(1), np.int8(-1))
        levels = levels_of_groups(problem, group, count, slopes)
        if not (is_wide.any() or is_steep.any()):
            return levels, levels.nearest_floats()
        with suppress(OverflowError):  # Only a wrong guess puts a level beyond the range of floats.
            floats = levels.nearest_floats()
            ones, others = floats.take(pairs.ones), floats.take(pairs.others)
            is_ordered = not (
                (slopes > 0) & (ones <= others) | (slopes < 0) & (ones >= others)
            ).any()
            if is_ordered and _is_near(rough, floats, basin, margins - 2 * errors):
                return levels, floats
        caution *= _GROWTH


def levels_of_groups(problem: Denoising, group: Array, count: int, slopes: Array) -> Levels:
    """The best levels if each group is flat, and each pair that has a slope is full."""
    return Levels(group, *_settled(_grouped(problem, group, count, slopes)))


def _components(pairs: ListedPairs, marks: Array) -> tuple[Array, int]:
    return components(pairs.nodes, pairs.ones, pairs.others, marks.view(np.uint8))


def _is_near(rough: RoughLevels, floats: Array, basin: Array, limits: Array) -> bool:
    """Whether each basin must move less mass than its limit to reach the levels ``floats``."""
    if rough.shift >= 1000:  # The levels may be subnormal floats, too imprecise for this check.
        return False
    with np.errstate(all="ignore"):  # An overflow gives infinity or NaN, and both fail the check.
        unmoved = abs(times_power_of_two(floats, rough.shift) * rough.weights - rough.masses)
        return bool((np.bincount(basin, unmoved) < limits).all())


def _grouped(problem: Denoising, group: Array, count: int, slopes: Array) -> Grouped:
    """Contract each of the ``count`` groups to one node.

    ``slopes`` is 1 for a pair that is taken to be full forward, and -1 for one that is full
    backward. Such a pair moves its whole price from one group's mass to the other's. A pair of
    slope 0 between two groups becomes an arc each way.
    """
    values, weights, pairs = problem.values, problem.weights, listed(problem.pairs)
    ends = group[pairs.ones], group[pairs.others]
    terms, tails, heads, prices = [(products(values, weights), group)], [], [], []
    for sign, way in zip((1, -1), pairs.both_ways(), strict=True):
        (start, end), full = ends[::sign], np.flatnonzero(slopes == sign)
        moved = way[full]
        terms += [(replace(moved, values=-moved.values), start[full]), (moved, end[full])]
        arcs = np.flatnonzero((slopes == 0) & (start != end))
        tails.append(start[arcs])
        heads.append(end[arcs])
        prices.append(way[arcs])
    masses = sums_by(terms, count)
    masses, links = parts = in_common([masses, concatenate(*prices).as_integers()], as_floats=False)
    fits = all(part.values.dtype != object for part in parts)
    fits = fits and sum(largest_size(part.extremes) * len(part.values) for part in parts) < 2**60
    kind = np.int64 if fits else object
    return Grouped(
        masses.values.astype(kind, copy=False),
        sums_by([(weights, group)], count),
        ArcList(np.concatenate(tails), np.concatenate(heads), np.zeros(count, np.uint8)),
        replace(links, values=links.values.astype(kind), denominator=1, kind=int),
        links.denominator,
    )


def _settled(groups: Grouped) -> tuple[Array, Array]:
    """Find each group's exact level, as numerators and denominators.

    This is a parametric closure problem. A group's level is minus the factor at which it joins the
    closure.

    Groups of weight 0 must have no mass. No split then leaves a piece of weight 0, as such a piece
    would gain by rising or by falling without end. A component of weight 0 is best at any one
    level, and gets 0.
    """
    masses, weights, arcs, prices, denominator = groups
    is_linked = np.zeros(len(masses), bool)
    is_linked[arcs.tails] = True
    pieces = PricedPieces(arcs, prices, Lines(weights.values, -masses), is_linked)
    tails, heads, _ = pieces.arcs
    piece = components(len(pieces.nodes), tails, heads, np.ones(len(tails), np.uint8))[0]
    found, costs, gains = pieces.joins(piece, len(masses))
    overs, unders = masses.astype(object), weights.values.astype(object)
    overs[is_linked], unders[is_linked] = -costs[found[is_linked]], gains[found[is_linked]]
    unders[unders == 0] = 1
    return overs * weights.denominator, unders * denominator
