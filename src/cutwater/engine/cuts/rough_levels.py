"""Denoises by total variation in 64-bit units. The exact solver starts from what this finds."""

from __future__ import annotations

import itertools
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.certificates import RoughFlow
from cutwater.engine.edits.editable_solver import EditableSolver
from cutwater.engine.flow.neighbourhood import ListedPairs, Neighbourhood
from cutwater.engine.flow.network_state import ResidualState
from cutwater.engine.flow.policy import maximise
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import as_scaled_floats, bits_of_largest
from cutwater.kernels.solvers.balancing import Balancer
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.lattice import Lattice
from cutwater.kernels.topologies.terraces import (
    Terraces,
    fill_pairs,
    guess_slopes,
    link_errors,
    read_links,
    reopen_uphill,
    split_pieces,
)
from cutwater.results import Array

CEILING = 2**59  # More than all the mass together.
# Scaled values are below 2**LEVEL_BITS, so a float holds a node's mass to 2**-5 of a unit.
LEVEL_BITS = 48
_LEAST_WEIGHT = 2.0**-200  # ``Terraces`` divides by weights. So small a one holds no unit of mass.
# With equal weights, balancing converges to the answer. After _PASSES passes, a full link is
# guessed to stay full if its ends differ by more than _LEAST_DROP of the balancer's units. Wrong
# guesses are undone later.
_PASSES, _LEAST_DROP = 128, 16


class Denoising(NamedTuple):
    values: Amounts
    weights: Amounts
    pairs: Neighbourhood


def listed(pairs: Neighbourhood) -> ListedPairs:
    return pairs if isinstance(pairs, ListedPairs) else pairs.listed_state(0)[1]


class RoughLevels(NamedTuple):
    """An approximate solution: the mass at each node, and the state of each pair's link.

    Levels are on the scale of the values times ``2**shift``. ``weights`` are scaled to below 1, and
    a mass is a level times such a weight.
    """

    shift: int
    weights: Array
    masses: Array
    rooms: Array  # The lesser of each pair's two residuals.
    drops: Array  # If a pair's link is full, by how much the level falls along it. Otherwise 0.
    is_downhill: Array  # Whether the level falls from the pair's first node to its second.
    errors: Array  # A bound on the mass that rounding has misplaced at each node.
    flow: RoughFlow


def rough_levels(problem: Denoising, state: ResidualState, arcs: Array) -> RoughLevels:
    """Denoise in 64-bit units. ``state`` and ``arcs`` are as ``listed_state`` returns them."""
    values, weights, pairs = problem.values, problem.weights, listed(problem.pairs)
    highest, heaviest = bits_of_largest(values), bits_of_largest(weights)
    # Each mass is below 2**(shift + highest), so together they are below 2**56.
    shift = min(56 - pairs.nodes.bit_length(), LEVEL_BITS) - highest
    ends = np.stack((state.numbers_of(pairs.ones), state.numbers_of(pairs.others), arcs))
    scaled, graph = as_scaled_floats(weights, -heaviest), state.graph
    with np.errstate(under="ignore"):
        state.balance[state.own] = as_scaled_floats(values, shift) * scaled
    forward = _units(pairs.prices, shift - heaviest)
    backward = forward if pairs.backward is None else _units(pairs.backward, shift - heaviest)
    fill_pairs(graph, ends, forward, backward)
    divisors = np.zeros(len(state.balance))
    np.maximum(scaled, _LEAST_WEIGHT, out=divisors[state.own])
    terraces = Terraces(state.balance, divisors, state.numbers_of(np.arange(pairs.nodes)), ends)
    terraces.level_pieces()
    if isinstance(graph, Lattice) and np.ptp(scaled) == 0:
        _split_from_guesses(terraces, state, graph, forward, backward)
    else:
        _split_all(terraces, state)
    rooms, flows = np.empty_like(forward), np.empty_like(forward)
    read_links(terraces, graph, forward, backward, rooms, flows)
    levels, slope = np.asarray(terraces.level), np.asarray(terraces.slope)
    slope = slope * (abs(flows) < CEILING // 2)  # A capped link is not really full.
    # A node's mass loses under one unit to truncation, and each of the few float operations on it
    # errs by about 2**-5.
    errors = np.full(len(levels), 3.0)
    link_errors(terraces, flows, errors)
    drops, masses = slope * (levels[ends[0]] - levels[ends[1]]), np.asarray(terraces.share)
    flow, own = RoughFlow(flows, shift, -heaviest), state.own
    return RoughLevels(shift, scaled, masses[own], rooms, drops, slope > 0, errors[own], flow)


def _split_from_guesses(
    terraces: Terraces, state: ResidualState, graph: Lattice, forward: Array, backward: Array
) -> None:
    """Guess from balancing which links stay full, split the pieces, and undo the wrong guesses."""
    coarse = max(int(abs(state.balance).max()).bit_length() - 14, 0)
    Balancer(graph, state.balance, coarse).run(graph.table(), _PASSES, StepCounter())
    guess_slopes(terraces, graph, _LEAST_DROP << coarse)
    # Reopen the full links that turn out to lead uphill. The rise that is tolerated doubles each
    # round, so that rounding cannot keep the loop going.
    for rise in itertools.count(6):
        terraces.level_pieces()
        _split_all(terraces, state)
        if not reopen_uphill(terraces, graph, forward, backward, 2.0**rise):
            break


def _split_all(terraces: Terraces, state: ResidualState) -> None:
    maximise(state)
    while split_pieces(terraces, state.graph, EditableSolver(state).side):
        terraces.level_pieces()
        maximise(state)


def _units(prices: Amounts, shift: int) -> Array:
    """Convert prices to whole units of ``2**-shift``, never rounding up, and cap them."""
    if prices.values.dtype == object or prices.denominator > 1:
        over, under = (Fraction(2) ** shift / prices.denominator).as_integer_ratio()
        units = prices.values.astype(object) * over // under
    else:
        # The conversion and the product may each round up by 2**-53 of the price. The factor takes
        # off more than both, so the float is too low, by at most 6 * 2**-53 of the price.
        with np.errstate(over="ignore", under="ignore"):
            units = as_scaled_floats(prices, shift) * (1 - 2.0**-51)
    units[prices.is_infinite()] = CEILING
    whole: Array = np.minimum(units, CEILING).astype(np.int64)
    return whole
