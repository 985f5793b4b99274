"""The cells where one more unit of height would free one more lizard."""

from __future__ import annotations

import numpy as np

from cutwater.cells.tables import unpadded
from cutwater.kernels.searches.pillar_reach import BEFORE, HAS_ROOM, IS_USED, reach_pillars
from cutwater.kernels.topologies.neighbours import group
from cutwater.results import Array
from cutwater.rooms.jumps import flat_jumps
from cutwater.rooms.room import Room, plan


def worth_raising(room: Room, steps: Array, lengths: Array, staying: Array) -> Array:
    """Mark the cells where one more unit of height would free one more lizard.

    In the residual network, such a cell can be reached by a staying lizard, and can reach an exit.
    Jumps go both ways, so the search from the exits is the same search with the routes reversed.
    """
    grid, widths = plan(room.shape, room.jump, room.metric, room.given_exits is None)
    offsets = flat_jumps(widths, grid.row_step, grid.col_step)[0]
    passing = np.bincount(steps, minlength=staying.size).astype(np.uint64)
    allows = (passing < np.asarray(room.heights)) * HAS_ROOM + (passing > 0) * IS_USED
    places = unpadded(grid, np.arange(grid.size, dtype=np.int32)).ravel()[steps]
    goes_on = np.ones(len(steps), bool)
    goes_on[np.cumsum(lengths) - 1] = False
    tails, heads = places[goes_on], places[1:][goes_on[:-1]]
    worth = np.ones(room.shape, bool)
    exits = np.frombuffer(room.exits(), bool)
    for starts, jumps in ((staying.ravel(), (heads, tails)), (exits, (tails, heads))):
        state = np.zeros(grid.size, np.uint8)
        unpadded(grid, state)[...] = (allows + starts * BEFORE).reshape(room.shape)
        reach_pillars(offsets, group(grid.size, *jumps), state)
        worth &= unpadded(grid, state) & BEFORE != 0
    return worth
