"""Denoises by total variation in 64-bit units. The exact solver starts from what this finds."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from cutwater.certificates import RoughFlow
from cutwater.engine.cuts.grouped_levels import Denoising
from cutwater.engine.cuts.head_start import along_lines, smooth
from cutwater.engine.flow.neighbourhood import GridPairs, Neighbourhood
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import as_scaled_floats, bits_of_largest, largest_size
from cutwater.kernels.solvers.levelling import Leveller, level_round
from cutwater.kernels.topologies.lattice import Lattice
from cutwater.kernels.topologies.residual import Residual
from cutwater.kernels.topologies.terraces import fill_pairs, subtract_residuals
from cutwater.results import Array

CEILING = 2**59  # More than all the mass together.
# Scaled values are below 2**LEVEL_BITS, so a float holds a node's mass to 2**-5 of a unit.
LEVEL_BITS = 48
_LEAST_WEIGHT = 2.0**-200  # ``Leveller`` divides by weights. So small a one holds no unit of mass.
# A residual arc may drop by this much. The tolerance grows by a factor each round, so that rounding
# cannot keep the rounds going.
_FIRST_RISE, _GROWTH = 64.0, 1.5


class RoughLevels(NamedTuple):
    """An approximate solution: each node's mass and level, and the residuals that its flow leaves.

    Levels are on the scale of the values times ``2**shift``. ``weights`` are divided by
    ``2**heaviest``, which takes them below 1. A mass is a level times such a weight.
    """

    shift: int
    heaviest: int
    weights: Array
    masses: Array
    levels: Array
    graph: Lattice | Residual

    @property
    def first(self) -> int:
        """The graph's number for the first node."""
        return _first_node(self.graph)

    def units(self, prices: Amounts) -> Array:
        return _units(prices, self.shift - self.heaviest)

    def flow(self, pairs: Neighbourhood) -> RoughFlow:
        _, pairs, arcs = pairs.listed_state(0)
        amounts = self.units(pairs.prices)
        subtract_residuals(self.graph, pairs.ones + self.first, arcs, amounts)
        return RoughFlow(amounts, self.shift, -self.heaviest)


def rough_levels(problem: Denoising) -> RoughLevels:
    """Level the regions that a head start suggests, and then those between which it was wrong."""
    values, weights, pairs = problem
    highest, heaviest = bits_of_largest(values), bits_of_largest(weights)
    # Each mass is below 2**(shift + highest), so together they are below 2**56.
    shift = min(56 - pairs.nodes.bit_length(), LEVEL_BITS) - highest
    is_even = weights.values.min() == weights.extremes[1]
    scaled = as_scaled_floats(weights[:1] if is_even else weights, -heaviest)
    units_of = partial(_units, shift=shift - heaviest)
    start = along_lines(problem, shift, scaled, units_of)
    graph = _graph(pairs, units_of)
    first = _first_node(graph)
    own, count = slice(first, first + pairs.nodes), pairs.nodes + 2 * first
    divisors = np.maximum(scaled, _LEAST_WEIGHT)
    divisors = np.broadcast_to(divisors, count) if is_even else np.pad(divisors, first, "edge")
    masses, levels = np.zeros(count, np.int64), np.pad(start.levels, first)
    with np.errstate(under="ignore"):
        masses[own] = as_scaled_floats(values, shift) * scaled
    gap, flows = math.inf, start.flows
    del start
    if isinstance(graph, Lattice) and isinstance(pairs, GridPairs):
        gap = smooth(graph, pairs.grid.shape, masses, divisors, levels, flows)
    leveller, rise = Leveller(masses, divisors, levels, own.start, own.stop), _FIRST_RISE
    level_round(leveller, graph, rise, gap, True)
    while level_round(leveller, graph, rise, 0, False):
        rise *= _GROWTH
    scaled = np.broadcast_to(scaled, pairs.nodes)
    return RoughLevels(shift, heaviest, scaled, masses[own], levels[own], graph)


def _first_node(graph: Lattice | Residual) -> int:
    return graph.margin if isinstance(graph, Lattice) else 0


def _graph(pairs: Neighbourhood, units_of: Callable[[Amounts], Array]) -> Lattice | Residual:
    if isinstance(pairs, GridPairs):
        return pairs.grid.lattice(CEILING, units_of)
    state, _, arcs = pairs.listed_state(CEILING)
    fill_pairs(state.graph, pairs.ones, arcs, *map(units_of, pairs.both_ways()))
    return state.graph


def _units(prices: Amounts, shift: int) -> Array:
    """Round prices down to whole units of ``2**-shift``, and cap them."""
    is_float = prices.values.dtype.kind == "f"
    if prices.denominator == 1 and (
        is_float or (prices.values.dtype != object and largest_size(prices.extremes) <= 2**53)
    ):
        with np.errstate(over="ignore", under="ignore"):
            units = as_scaled_floats(prices, shift)
    else:
        prices = prices.as_integers()
        over, under = (Fraction(2) ** shift / prices.denominator).as_integer_ratio()
        units = prices.values.astype(object) * over // under
    units[prices.is_infinite()] = CEILING
    whole: Array = np.minimum(units, CEILING).astype(np.int64)
    return whole
