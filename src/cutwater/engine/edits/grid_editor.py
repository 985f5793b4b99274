"""Changes some costs of a solved grid, in the unit to which it was rounded."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from cutwater.arithmetic.numbers import BLOCK, MANTISSA_BITS
from cutwater.engine.edits.editable_solver import Change, EditableSolver
from cutwater.engine.edits.history import Version
from cutwater.engine.rounding.forcing import forced_cells
from cutwater.engine.rounding.grid_numbers import GridNumbers
from cutwater.engine.rounding.grid_unit import kind_of_gains, most_rests
from cutwater.engine.rounding.refinement import Refinement
from cutwater.engine.rounding.rounded_grid import RoundedGrid
from cutwater.exact.combining import differences, is_same_sort
from cutwater.kernels.searches.ties import tie_round
from cutwater.kernels.topologies.neighbours import INNER, SINK, SOURCE
from cutwater.results import Array


def edited_grid(
    version: Version[RoundedGrid], numbers: GridNumbers, cells: Array | None
) -> Version[RoundedGrid] | None:
    """Solve for new ``numbers``, whose costs differ from the version's only at these flat cells.

    With no ``cells``, any cost may differ. Returns None if the new costs do not suit the old unit.
    """
    before = version.solved.first
    if not is_same_sort(before.numbers.cost_in.base, numbers.cost_in.base):
        return None
    after = replace(before, numbers=numbers)
    cells = _differing_cells(before.numbers, numbers) if cells is None else cells
    if before.forcing is not None:  # Infinite links force other cells too.
        after.forcing = forced_cells(*numbers.costs, numbers.grid)
        cells = np.union1d(cells, np.flatnonzero(before.forcing.forced != after.forcing.forced))
    if (growth := _growth_of_gains(before, after, cells)) is None:
        return None
    with version.snapshot.restored():
        change = Change(before.state.numbers_of(cells), growth)
        if (snapshot := version.snapshot.after(change)) is None:
            return None
        after.state, solved = snapshot.solver.state, Refinement(after)
        if snapshot.stranded_change is not None:
            for terminal, side in version.solved.sides.items():
                solved.side(terminal, _roles(snapshot.solver, after, change.nodes, terminal, side))
    return Version(solved, snapshot)


def _differing_cells(one: GridNumbers, other: GridNumbers) -> Array:
    differs = np.zeros(one.grid.shape, bool)
    for earlier, later in zip(one.costs, other.costs, strict=True):
        if earlier is not later:
            differs |= differences(earlier, later)
    return np.flatnonzero(differs)


def _growth_of_gains(before: RoundedGrid, after: RoundedGrid, cells: Array) -> Array | None:
    """By how many units each cell's gain grows, or None if the new gains do not fit.

    This also updates ``after.supply`` and ``after.inexact``.
    """
    growth = np.empty(len(cells), np.int64)
    for start in range(0, len(cells), BLOCK):
        block = slice(start, start + BLOCK)
        some = block if len(cells) == after.grid.cells else cells[block]
        old, new = _gains(before, some), _gains(after, some)
        if old is None or new is None:
            return None
        growth[block] = new[0] - old[0]
        if not new[1]:
            after.inexact = most_rests(after.grid)
        if after.supply is not None:
            after.supply += sum((np.maximum(new[0], 0) - np.maximum(old[0], 0)).tolist())
    return None if after.supply is not None and after.supply >= after.ceiling else growth


def _gains(solved: RoundedGrid, cells: Array | slice) -> tuple[Array, bool] | None:
    """The gains of these cells in units, and whether those are exact. None if they do not fit."""
    (inside, outside, forced), unit = solved.costs_at(cells), solved.unit
    has_infinities = inside.infinite is not None and outside.infinite is not None
    if has_infinities and (inside.is_infinite() & outside.is_infinite()).any():
        return None
    gains = np.subtract(outside.values, inside.values, dtype=kind_of_gains(inside, outside))
    # A difference of floats must be off by less than a unit, unless it is capped.
    limit = 2 ** (MANTISSA_BITS - 1) if gains.dtype.kind == "f" else 2**60
    units, is_exact = unit.round_gains(gains, forced, inside.values, outside.values)
    if unit.cap > limit:
        sizes = abs(units[forced == 0])
        if ((sizes >= limit) & ((sizes != unit.cap) | (not unit.can_cap))).any():
            return None
    return units, is_exact


def _roles(
    solver: EditableSolver, solved: RoundedGrid, edited: Array, terminal: int, earlier: Array
) -> Array | None:
    """Compute ``known`` for ``Refinement.side``, by rechecking the ``earlier`` side near the edit.

    Returns None if that would take longer than a search of the whole grid.
    """
    merged = np.empty(len(solved.state.balance), np.uint8)
    own: Array = merged[solved.state.own]
    np.add(earlier if terminal == SINK else ~earlier, np.uint8(SOURCE), out=own)
    other = SOURCE + SINK - terminal
    above, unsure = (solved.merge_threshold(), INNER) if solved.inexact else (0, other)
    ties = solver.ties(above, budget=solved.grid.cells // 2)
    return own if tie_round(ties, solved.lattice, edited, merged, unsure) else None
