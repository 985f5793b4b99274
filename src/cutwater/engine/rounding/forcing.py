"""Finds the cells of a grid that infinite prices force in or out."""

from typing import NamedTuple

import numpy as np

from cutwater.engine.flow.links import Links
from cutwater.errors import UnboundedError
from cutwater.exact.amounts import Amounts
from cutwater.kernels.searches.reach import reach
from cutwater.kernels.support.buffers import zero_bytes
from cutwater.kernels.topologies.neighbours import NONE
from cutwater.results import Array

NO_RANKS = np.zeros((), np.int32)


class Forcing(NamedTuple):
    """The cells that infinite prices force in or out.

    ``forced`` is 1 for each flat cell that must be in, -1 for each that must be out, and otherwise
    0. ``ranks`` give the order in which infinite links force cells, for ``check_grid_cut``.
    """

    forced: Array
    ranks: Array


def forced_by_costs(cost_in: Amounts, cost_out: Amounts) -> Array:
    """Return 1 where a flat ``cost_out`` is infinite, -1 where ``cost_in`` is, and otherwise 0."""
    forced: Array = cost_out.is_infinite().view(np.int8) - cost_in.is_infinite().view(np.int8)
    return forced


def forced_cells(cost_in: Amounts, cost_out: Amounts, grid: Links) -> Forcing:
    """Find the forced cells. Raises ``UnboundedError`` if a cell is forced both in and out."""
    if cost_in.infinite is None and cost_out.infinite is None:
        return Forcing(np.asarray(zero_bytes(grid.cells)).view(np.int8), NO_RANKS)
    inside, outside = (
        np.broadcast_to(cost.is_infinite(), grid.shape).flatten() for cost in (cost_out, cost_in)
    )
    if (inside & outside).any():
        cell = grid.name(int(np.argmax(inside & outside)))
        raise UnboundedError(
            f"no mask has a finite cost: {cell} can be neither in nor out. Make one of its costs "
            "finite. A stroke cannot overrule an infinite cost, so make every stroke with force",
            [cell],
        )
    ranks = NO_RANKS if grid.are_finite() else _follow_infinite_links(grid, inside, outside)
    return Forcing(inside.view(np.int8) - outside.view(np.int8), ranks)


def _follow_infinite_links(grid: Links, inside: Array, outside: Array) -> Array:
    """Extend ``inside`` and ``outside`` along infinite links, in place. Returns the ranks."""
    lattice = grid.lattice(1, Amounts.is_infinite)
    margin, ranks = lattice.margin, np.zeros(grid.cells, np.int32)
    found_from = np.full(grid.cells + 2 * margin, NONE, np.int32)
    for marks, is_forward in ((inside, True), (outside, False)):
        padded = np.pad(marks, margin).view(np.uint8)
        order = np.asarray(reach(lattice, None, padded, is_forward, 0, found_from)) - margin
        marks[order], ranks[order] = True, np.arange(1, len(order) + 1)
        if (inside & outside).any():
            path = [int(order[outside[order].argmax()])]
            while found_from[margin + path[-1]] != NONE:
                path.append(int(found_from[margin + path[-1]]) - margin)
            cells: list[object] = [grid.name(cell) for cell in path[::-1]]
            raise UnboundedError(
                f"no mask has a finite cost: infinite links lead from {cells[0]}, which must be "
                f"in, to {cells[-1]}, which must be out",
                cells,
            )
    return ranks.reshape(grid.shape)
