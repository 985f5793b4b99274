"""Problems on a list of arcs, and the lists of arcs in a grid or a subnetwork."""

from __future__ import annotations

import numpy as np

from cutwater.engine.flow.arc_list import NOTHING, ArcList
from cutwater.engine.flow.problem import Cells, Problem
from cutwater.exact.rounding import Rounded
from cutwater.kernels.searches.arcs import list_arcs
from cutwater.kernels.topologies.neighbours import LEFT, OneWayStencil
from cutwater.limits import MAX_ARCS, require_at_most
from cutwater.results import Array


class ListedProblem(Problem):
    """A problem on a list of arcs. With no ``excess`` given, only the terminals supply any."""

    __slots__ = ()
    topology: ArcList

    @property
    def columns(self) -> tuple[Array, Array, Array, Array]:
        """The tails, heads, capacities and roles, as the kernels take them."""
        tails, heads, role = self.topology
        capacities = NOTHING if self.capacities is None else np.asarray(self.capacities)
        return tails, heads, capacities, role

    def drop_capacities(self) -> None:
        """Free the rounded capacities. They are computed again on demand."""
        if isinstance(self.capacities, Rounded):
            self.capacities.drop()


def listed(cells: Cells, touching: Array | None = None) -> ArcList:
    """List all the arcs of a grid, or only those with an end at a cell marked in ``touching``."""
    side = np.asarray(cells.side)
    if touching is None:
        touching = side == LEFT
        arcs = int(np.count_nonzero(touching)) * len(cells.offsets)
        require_at_most(arcs, MAX_ARCS, "arcs in the network")
    tails, heads = list_arcs(OneWayStencil(cells.offsets, side, LEFT), touching.view(np.uint8))
    return ArcList(tails, heads, np.zeros(len(side), np.uint8))


def among(topology: ArcList | Cells, nodes: Array) -> ArcList:
    """The subnetwork of the marked nodes, which are renumbered from 0."""
    if isinstance(topology, Cells):
        tails, heads, role = listed(only(topology, nodes))
    else:
        tails, heads, role = topology.picked(topology.within(nodes))
    number = np.cumsum(nodes, dtype=np.int32) - np.int32(1)
    return ArcList(number.take(tails), number.take(heads), role[nodes])


def only(cells: Cells, marks: Array) -> Cells:
    """A copy of the grid in which every unmarked cell is absent."""
    return Cells(cells.offsets, np.asarray(cells.side) * marks, cells.head_side)
