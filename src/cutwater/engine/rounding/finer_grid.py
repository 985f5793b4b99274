"""Solves the undecided cells of a grid of floats in a finer unit, without listing their arcs.

The flow that is still missing is at most ``inexact`` units, so a residual can be capped just above
that without changing any minimum cut. The capped residuals are small. They leave room to shift
them left, and to add the next bits of each price.
"""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import BLOCK
from cutwater.engine.flow.network_state import lattice_state
from cutwater.engine.flow.policy import maximise
from cutwater.engine.rounding.grid_unit import decides_most
from cutwater.engine.rounding.rounded_grid import RoundedGrid
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import coarse_enough, round_down, upper_sum
from cutwater.kernels.support.buffers import zero_int64s
from cutwater.kernels.topologies.finer_lattice import carry_residuals
from cutwater.kernels.topologies.neighbours import INNER, SINK
from cutwater.results import Array

# A listed cell costs about ten times as much as a cell of a lattice. But a list holds only the
# undecided cells, and shrinks at each stage. So a lattice is used only while this share of the
# cells is undecided, and only this many times. Links that span hundreds of bits go to a list.
LEAST_SHARE, MOST_STAGES = 0.25, 2


def finer_grid(coarse: RoundedGrid, merged: Array) -> RoundedGrid | None:
    """Solve the cells that ``merged`` leaves undecided, or return None if a list suits them better.

    The result has the same minimum cuts as ``coarse``, and shares no state with it.
    """
    if coarse.finest_bit() is None or len(coarse.finer_shifts) == MOST_STAGES:
        return None
    undecided = merged == INNER
    if np.count_nonzero(undecided) <= LEAST_SHARE * len(merged):
        return None
    cap = coarse.inexact + 1
    shift = _finest_shift(coarse, undecided, cap)
    if shift >= coarse.shift or not decides_most(shift, coarse.grid):
        return None
    bits, margin, is_exact = coarse.shift - shift, coarse.lattice.margin, True

    def next_bits(rests: Array) -> Array:
        nonlocal is_exact
        units, inexact = round_down(rests.ravel(), shift, 1 << bits)
        is_exact &= not inexact
        return units.reshape(rests.shape)

    def next_bits_of_link(prices: Amounts) -> Array:
        return next_bits(coarse.rests_of_prices(prices))

    balance = np.asarray(zero_int64s(len(coarse.state.balance)))
    for start in range(0, len(merged), BLOCK):
        cells = start + np.flatnonzero(undecided[start : start + BLOCK])
        added = sum(map(next_bits, coarse.gain_rests(cells)))
        balance[margin + cells] = (coarse.state.excess()[cells] << bits) + added
    lattice = coarse.grid.lattice((cap + 1) << bits, next_bits_of_link)
    role = np.pad(merged, margin, constant_values=SINK)
    carry_residuals(coarse.lattice, lattice, role, balance, cap, bits)
    state = lattice_state(lattice, balance)
    maximise(state)
    inexact, shifts = 0 if is_exact else coarse.inexact, (*coarse.finer_shifts, shift)
    return replace(coarse, state=state, role=merged, inexact=inexact, finer_shifts=shifts)


def _finest_shift(coarse: RoundedGrid, undecided: Array, cap: int) -> int:
    """The finest unit in which all the excesses and deficits, and any one residual, fit."""
    steps, excess = coarse.grid.steps(), coarse.state.excess()
    filled = sum(int(np.count_nonzero(undecided[:-step] != undecided[step:])) for step in steps)
    # The rests add less than one unit to an arc, and less than two to a cell.
    total = upper_sum(excess[undecided]) + 2 * len(excess) + (filled + 1) * (cap + 1)
    return coarse_enough(total * Fraction(2) ** coarse.shift, coarse.numbers.cost_in.base.values)
