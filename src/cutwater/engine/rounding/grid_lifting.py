"""Turns the flow of a rounded grid into an exact proof, in linear time and with no solve.

Two kinds of link change. A link from the merged source to the merged sink gets back what rounding
took from it. A link at an undecided cell gets the flow that the later stages found for it.

The proof needs an excess at each cell of the merged source, and a deficit at each cell of the
merged sink. The search that merged a cell brings it whole units to make sure of that: two for the
rounding of its gain, one to keep the checker's floats clear of zero, and one for rounding up.
"""

from __future__ import annotations

from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import Claimed, Given
from cutwater.engine.rounding.rounded_grid import RoundedGrid
from cutwater.exact.rounding import finest_bit_of
from cutwater.geometry import windows
from cutwater.kernels.searches.lifting import drain_lattice
from cutwater.kernels.topologies.neighbours import NONE, SINK, SOURCE
from cutwater.results import Array

_OWN_UNITS = 3


def lift_grid(
    stage: RoundedGrid, merged: Array, corrected: Array, corrections: Array, scale: int
) -> list[Claimed]:
    """Return the exact flow on each link, as the amount that each cell sends along it.

    The other arguments are the result of ``Refinement.corrections``.
    """
    grid, flows = stage.grid, _whole_flows(stage)
    unit = Fraction(2) ** stage.shift
    if stage.inexact:
        # The units that each merged cell can spare and still keep the sign that the proof needs.
        slack = abs(stage.state.excess()) - _OWN_UNITS
        cut, rests = _cut_rests(stage, merged)
        for ends in _ends(stage, cut):
            np.subtract.at(slack, ends, 1)
        cells, moved = _totals_at(stage, corrected, corrections)
        slack[cells] += (-moved // (unit * scale)).astype(np.int64)
        found_from = np.full(grid.cells, NONE, np.int32)
        for is_forward in (True, False):
            order = stage.state.search(is_forward, stage.merge_threshold(), found_from)
            drain_lattice(
                stage.lattice, order, found_from, is_forward, stage.merge_threshold(), slack, flows
            )
        del slack, found_from, order
        finer = _finer_scale(rests, scale)
        corrected = np.concatenate((cut, corrected))
        corrections = np.concatenate(
            (Given(rests).times(finer, slice(None)), corrections * (finer // scale))
        )
        scale = finer
    unit *= scale
    link, cells = divmod(corrected, max(grid.cells, 1))
    return [
        Claimed(
            flows[index],
            scale * stage.numbers.cost_in.base.denominator,
            unit.numerator if unit.denominator == 1 else unit,
            cells[link == index],
            corrections[link == index],
        )
        for index in range(len(grid.links))
    ]


def _whole_flows(stage: RoundedGrid) -> Array:
    grid, count = stage.grid, len(stage.grid.links)
    flows, residuals = np.zeros((count, *grid.shape), np.int64), grid.residuals(stage.lattice)
    for index, (offset, forward, _) in enumerate(grid.links):
        here = windows(grid.shape, offset)[0]
        flows[index][here] = stage.link_units(forward)
        flows[index] -= residuals[..., count + index]
    return flows.reshape(count, grid.cells)


def _cut_rests(stage: RoundedGrid, merged: Array) -> tuple[Array, Array]:
    """The cut arcs that lost something to rounding, and each loss as a signed flow."""
    grid = stage.grid
    arcs, rests = [np.empty(0, np.intp)], [stage.numbers.cost_in.base.values.ravel()[:0]]
    for index, step in enumerate(grid.steps()):
        for tail, head, sign in ((SOURCE, SINK, 1), (SINK, SOURCE, -1)):
            is_cut = (merged[:-step] == tail) & (merged[step:] == head)
            cells = grid.starts(index, np.flatnonzero(is_cut))
            rest = stage.link_rests(index, cells, is_forward=sign > 0)
            arcs.append(index * grid.cells + cells[rest != 0])
            rests.append(sign * rest[rest != 0])
    return np.concatenate(arcs), np.concatenate(rests)


def _ends(stage: RoundedGrid, arcs: Array) -> tuple[Array, Array]:
    links, tails = divmod(arcs, stage.grid.cells)
    return tails, tails + np.array(stage.grid.steps(), np.intp)[links]


def _totals_at(stage: RoundedGrid, arcs: Array, amounts: Array) -> tuple[Array, Array]:
    """The ends of these arcs, and the sum of the sizes of the amounts at each."""
    cells, places = np.unique(np.concatenate(_ends(stage, arcs)), return_inverse=True)
    totals = np.zeros(len(cells), object)
    np.add.at(totals, places, np.tile(abs(amounts), 2))
    return cells, totals


def _finer_scale(rests: Array, scale: int) -> int:
    """Raise ``scale`` until it makes any float ``rests`` whole. Fractions would be far slower."""
    return max(scale, 1 << max(-finest_bit_of(rests), 0)) if rests.dtype.kind == "f" else scale
