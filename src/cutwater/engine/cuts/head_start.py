"""Finds a flow on a grid that nearly denoises it. This affects only the speed of what follows."""

from __future__ import annotations

import itertools
import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutwater.engine.cuts.chains import solved_chain
from cutwater.engine.cuts.grouped_levels import Denoising
from cutwater.engine.flow.neighbourhood import GridPairs
from cutwater.engine.flow.sampling import sample_of
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import as_scaled_floats
from cutwater.geometry import Shape
from cutwater.kernels.solvers.smoothing import Smoother
from cutwater.kernels.topologies.lattice import Lattice
from cutwater.results import Array

# Solving the lines pays if a typical link is this many times the difference between neighbours.
# Flow then travels far, which smoothing does slowly.
_SMOOTH = 8
# The factors of over-relaxation, for so many passes each. Larger ones suit longer pieces. The last
# calms the levels, so that more of the links that should be full are.
_FACTORS, _LAST_FACTOR, _PASSES = (1.7, 1.79, 1.85, 1.9, 1.93, *[1.95] * 19), 1.8, 8
# Smoothing stops once all but this share of the links are full or level.
_UNSETTLED = 0.02
# As shares of the levels' mean deviation: the drop that counts as level, and the least drop along a
# full link that is trusted to part two pieces.
_LEVEL, _GAP = 2.0**-11, 2.0**-16
_LIGHTEST = 1 / 16  # Smoothing raises each weight to this share of the largest.
_BAND, _SHORTEST_ROW = 1024, 16  # In nodes. Vector code gains little on a shorter row.


class Start(NamedTuple):
    """Scaled levels, and the flows that lead to them, by the number of their link."""

    levels: Array
    flows: dict[int, Array]


def along_lines(
    problem: Denoising, shift: int, weights: Array, units_of: Callable[[Amounts], Array]
) -> Start:
    """Denoise a smooth grid along each axis in turn. Any other problem starts from its values.

    ``shift`` and ``weights`` are as in ``RoughLevels``, and ``units_of`` converts prices.
    """
    levels, flows, pairs = as_scaled_floats(problem.values, shift), {}, problem.pairs
    if not isinstance(pairs, GridPairs):
        return Start(levels, {})
    for step, link in zip(pairs.grid.steps(), pairs.grid.links, strict=True):
        some, prices = sample_of(pairs.nodes - step), link.forward.ravel()
        prices = prices[sample_of(len(prices.values))]
        with np.errstate(all="ignore"):
            given = as_scaled_floats(problem.values[some], shift)
            drop = abs(given - as_scaled_floats(problem.values[step:][some], shift)).mean()
            price = units_of(prices).mean()
        if not price > _SMOOTH * drop * weights.max():
            return Start(levels, {})
    for index, link in enumerate(pairs.grid.links):
        lines = GridPairs(pairs.grid._replace(links=[link]))
        if chain := solved_chain(problem._replace(pairs=lines)):
            problem = problem._replace(values=Amounts(chain.floats))
            excess, levels = levels, as_scaled_floats(problem.values, shift)
            with np.errstate(under="ignore"):
                excess -= levels
                excess *= weights
                sent = excess.reshape(pairs.grid.shape).cumsum(chain.lines.axis)
                flows[index] = sent.astype(np.float32).ravel()
    return Start(levels, flows)


def smooth(
    graph: Lattice,
    shape: Shape,
    masses: Array,
    weights: Array,
    levels: Array,
    flows: dict[int, Array],
) -> float:
    """Push a flow that is nearly right, and overwrite ``levels`` with a guess on some scale.

    The arrays go by the lattice's numbers. ``flows`` is emptied. Returns the least drop on that
    scale that parts two pieces.
    """
    own, is_even = slice(graph.margin, -graph.margin), weights.strides == (0,)
    with np.errstate(under="ignore"):
        levels -= masses.sum() / weights[own].sum()  # Short floats then lose less.
        if is_even:
            levels *= weights[0]
        else:
            lightest = weights.max() * _LIGHTEST
            if not flows:  # The value of a light node says little, so it starts near the mean.
                levels *= np.minimum(weights / lightest, 1)
            weights = np.maximum(weights, lightest)
        spread = float(abs(levels[own]).mean())
    smoother, band = Smoother(graph, len(masses), is_even), _band(shape)
    smoother.copy_in(levels, weights)
    while flows:
        smoother.set_flows(*flows.popitem())
    for factor in _FACTORS:
        smoother.run(_PASSES, factor, band)
        if smoother.unsettled_share(spread * _LEVEL) < _UNSETTLED:
            break
    smoother.run(_PASSES, min(factor, _LAST_FACTOR), band)
    smoother.push(masses, levels)
    return spread * _GAP


def _band(shape: Shape) -> int:
    """How many nodes to smooth at a time.

    A band's even nodes go first. Over several rows of odd length they would form a chessboard, on
    which the levels converge far more slowly. So such rows go one at a time.
    """
    lengths = itertools.accumulate(shape[::-1], operator.mul)
    row: int = next((length for length in lengths if length >= _SHORTEST_ROW), _BAND)
    return row if row % 2 else row * max(_BAND // row, 1)
