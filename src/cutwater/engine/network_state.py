"""What can be read from the state of a network: its cuts and its flows."""

from __future__ import annotations

import numpy as np

from cutwater.engine.arc_list import ArcList
from cutwater.engine.folding import Folded
from cutwater.engine.state import State
from cutwater.kernels.topologies.terminals import fill_terminal_arcs
from cutwater.results import Array


class NetworkState(State):
    """Arcs at the terminals count as full, so a node may be left with an excess or a deficit."""

    folded: Folded | None  # None for a grid, whose arcs are not listed.

    def excess(self) -> Array:
        raise NotImplementedError

    def reach(self, marks: Array, forward: bool, above: int) -> Array:
        """All that the marked nodes can reach, or be reached from, by residuals ``above``."""
        raise NotImplementedError

    def inner_flows(self) -> Array:
        """The flow on each listed arc that is not at a terminal."""
        raise NotImplementedError

    def source_side(self, above: int = 0) -> Array:
        """The nodes that excess can reach, counting only amounts ``above`` the given one."""
        return self.reach(self.excess() > above, forward=True, above=above)

    def sink_side(self, above: int = 0) -> Array:
        """Likewise, the nodes that can reach a deficit."""
        return self.reach(self.excess() < -above, forward=False, above=above)

    def flows(self) -> Array:
        assert self.folded is not None
        flows = self.inner_flows()
        fill_terminal_arcs(*self.folded.columns, flows)
        return flows

    def flows_near(self, nodes: Array) -> tuple[ArcList, Array | None, Array]:
        """The arcs that touch the marked nodes, their indices if they have any, and their flows."""
        assert self.folded is not None
        tails, heads, role = arcs = self.folded.arcs
        near = arcs.touching(nodes)
        return ArcList(tails[near], heads[near], role), near, self.flows()[near]

    def used_arcs(self) -> tuple[Array, Array, Array]:
        """The tails, heads and flows of the arcs that have a flow."""
        assert self.folded is not None
        flows, (tails, heads, _) = self.flows(), self.folded.arcs
        used = np.flatnonzero(flows)
        return tails[used], heads[used], flows[used]
