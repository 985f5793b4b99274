"""Two ways to solve a room. Each counts the escapers at once, and gives the rest on demand."""

from __future__ import annotations

import numpy as np

from cutwater.cells.tables import flat_cells, unpadded
from cutwater.choices import Method
from cutwater.engine.solution import min_cut
from cutwater.kernels.topologies.neighbours import DEAD
from cutwater.results import Array
from cutwater.rooms.room import Room
from cutwater.rooms.routes import Traffic, turn_round
from cutwater.rooms.textbook import cut_of, escape_network, traffic_of


class OnGrid:
    """Solves a room on its grid, without a list of arcs."""

    def __init__(self, room: Room) -> None:
        self.room, self.state = room, room.solve()
        self.grid, self.flow = self.state.jumps.grid, self.state.pillars
        self.escaped: int = self.flow.delivered

    def traffic(self) -> Traffic:
        """A maximum preflow from the lizards to the exits."""
        grid, heights = self.grid, np.asarray(self.room.heights)
        tails, heads, amounts = map(np.asarray, self.flow.jump_table())
        used = np.flatnonzero(amounts)
        jumps = flat_cells(grid, tails[used]), flat_cells(grid, heads[used]), amounts[used]
        exits = np.flatnonzero(self._exits().ravel() & (heights > 0))
        lizards = np.flatnonzero((np.asarray(self.room.lizards) > 0) & (heights > 0))
        if not self.flow.backward:
            # An exit lets out all that crosses its pillar.
            left = unpadded(grid, np.asarray(self.flow.through)).ravel()[exits]
            return Traffic(*jumps, lizards, np.ones_like(lizards), exits, left)
        unserved = unpadded(grid, np.asarray(self.flow.demand)).ravel()[lizards]
        # The flow runs backward only when the exits' heights add up to little.
        supplies = heights[exits].astype(np.int64)
        return turn_round(Traffic(*jumps, exits, supplies, lizards, 1 - unserved), len(heights))

    def cut(self) -> tuple[Array, Array]:
        """The bottleneck, and the pillars that it encloses."""
        live = np.asarray(self.state.distances()).reshape(2, -1) != DEAD
        before, after = unpadded(self.grid, live[0]), unpadded(self.grid, live[1])
        if self.flow.backward:
            enclosed = before & ~self._exits()
            return after & ~enclosed, enclosed
        pillars = np.asarray(self.room.heights).reshape(self.room.shape) > 0
        return after & ~before, pillars & ~after

    def _exits(self) -> Array:
        return np.frombuffer(self.room.exits(), bool).reshape(self.room.shape)


class ByTextbook:
    """Solves a room by a textbook method on its explicit network."""

    def __init__(self, room: Room, method: Method) -> None:
        self.room, self.network = room, escape_network(room)
        self.solution = min_cut(self.network.arcs, self.network.capacities, method)
        self.escaped = int(self.solution.value)

    def traffic(self) -> Traffic:
        return traffic_of(self.network, self.solution.flows.whole)

    def cut(self) -> tuple[Array, Array]:
        return cut_of(self.room, self.solution.smallest_side)
