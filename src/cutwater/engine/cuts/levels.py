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

import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import times_power_of_two
from cutwater.certificates import Levels, RoughFlow
from cutwater.engine.cuts.grouped_levels import Denoising, levels_of_groups
from cutwater.engine.cuts.rough_levels import CEILING, LEVEL_BITS, RoughLevels, rough_levels
from cutwater.engine.flow.arc_list import NOTHING
from cutwater.engine.flow.neighbourhood import GridPairs, ListedPairs, Neighbourhood
from cutwater.exact.rounding import bits_of_largest
from cutwater.kernels.topologies.terraces import basins, blank_unsettled, groups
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


class Terraced(NamedTuple):
    """A problem that cuts have solved. ``floats`` has each node's level as the nearest float."""

    exact: Levels
    floats: Array
    flow: Callable[[], RoughFlow]

    def levels(self) -> Levels:
        return self.exact


def solved_by_cuts(problem: Denoising) -> Terraced:
    if not problem.pairs.nodes:
        levels = Levels(np.empty(0, np.int32), *np.empty((2, 0), object))
        return Terraced(levels, np.empty(0), partial(RoughFlow, np.empty(0), 0, 0))
    rough = rough_levels(problem)
    # The proof needs only the residuals.
    flow = partial(
        rough._replace(masses=NOTHING, levels=NOTHING, weights=NOTHING).flow, problem.pairs
    )
    return Terraced(*exact_levels(problem, rough), flow)


def exact_levels(problem: Denoising, rough: RoughLevels) -> tuple[Levels, Array]:
    """Find the exact levels. Also returns each node's level as the nearest float."""
    pairs, caution, has_light = problem.pairs, 1.0, rough.weights.min() < _LIGHT
    graph, first = rough.graph, rough.first
    while True:
        # A pair is steep if its ``heights`` differ by more than ``least``. Its link is then full.
        least, heights = caution * _FIRST_DROP, rough.levels.copy()
        blank_unsettled(graph, rough.levels, heights, first, least)
        # Which links at light nodes stay full depends on the groups, so all is then one basin.
        basin = basins(graph, heights, first, math.inf if has_light else least)[0]
        errors = _errors(pairs, basin)
        margins = caution * np.minimum(_BASIN_MARGIN * errors, _TOTAL_MARGIN * errors.sum())
        group, count = groups(graph, rough.levels, first, basin, margins)
        if has_light:
            heights[(np.bincount(group, rough.weights) < _LIGHT)[group]] = math.nan
        border = pairs.listed(np.not_equal, group)
        slopes = _slopes(border, heights, least)
        del heights
        levels = levels_of_groups(problem._replace(pairs=border), group, count, slopes)
        if count == pairs.nodes and not slopes.any():
            return levels, levels.nearest_floats()
        with suppress(OverflowError):  # Only a wrong guess puts a level beyond the range of floats.
            floats = levels.nearest_floats()
            is_ordered = ((slopes == 0) | (slopes == _slopes(border, floats, 0))).all()
            if (
                is_ordered
                and not _fills_a_capped_link(rough, border, slopes)
                and _is_near(rough, floats, basin, margins - 2 * errors)
            ):
                return levels, floats
        caution *= _GROWTH


def _errors(pairs: Neighbourhood, basin: Array) -> Array:
    """Bound the mass that rounding has misplaced in each basin.

    A node's mass loses under one unit to truncation, and each of the few float operations on it
    errs by about 2**-5. Each of its links is short by under one unit.
    """
    if isinstance(pairs, GridPairs):
        return np.bincount(basin) * (3 + 1.5 * pairs.most_neighbours())
    ends = basin[np.append(pairs.ones, pairs.others)]
    return 3 * np.bincount(basin) + 1.5 * np.bincount(ends, minlength=basin.max() + 1)


def _slopes(pairs: ListedPairs, heights: Array, least: float) -> Array:
    """1 for each pair that falls by more than ``least``, -1 for each that rises so, or else 0."""
    drops = heights.take(pairs.ones)
    with np.errstate(all="ignore"):
        drops -= heights.take(pairs.others)
    slopes: Array = (drops > least).view(np.int8) - (drops < -least).view(np.int8)
    return slopes


def _fills_a_capped_link(rough: RoughLevels, pairs: ListedPairs, slopes: Array) -> bool:
    """Whether a link is taken to be full, though the rough solver lowered its price."""
    return any(
        (way.infinite is not None or bits_of_largest(way) + rough.shift - rough.heaviest > 58)
        and (rough.units(way[slopes == sign]) == CEILING).any()
        for sign, way in zip((1, -1), pairs.both_ways(), strict=True)
    )


def _is_near(rough: RoughLevels, floats: Array, basin: Array, limits: Array) -> bool:
    """Whether each basin must move less mass than its limit to reach the levels ``floats``."""
    if rough.shift >= 1000:  # The levels may be subnormal floats, too imprecise for this check.
        return False
    with np.errstate(all="ignore"):  # An overflow gives infinity or NaN, and both fail the check.
        unmoved = abs(times_power_of_two(floats, rough.shift) * rough.weights - rough.masses)
        return bool((np.bincount(basin, unmoved) < limits).all())
