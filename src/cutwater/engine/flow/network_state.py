"""What can be read from the state of a network: its cuts and its flows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Self

from cutwater.engine.flow.arc_list import NOTHING, ArcList, ListedProblem
from cutwater.engine.flow.state import State
from cutwater.kernels.topologies.terminals import fill_terminal_arcs
from cutwater.results import Array

if TYPE_CHECKING:
    from cutwater.engine.flow.residual_state import ResidualState


class NetworkState(State):
    """A pseudoflow. The terminal arcs are full, so nodes may keep an excess or a deficit."""

    @property
    def listed(self) -> ListedProblem:
        """The problem as a list of arcs. A grid whose arcs are not listed has no such form."""
        assert isinstance(self.problem, ListedProblem)
        return self.problem

    def copy(self) -> Self:
        """Return a state with the same flow, which later edits of this state do not affect.

        Edits change only a ``ResidualState``, so the other states need no real copy.
        """
        return self

    def with_residuals(self) -> ResidualState:
        """The same flow in the general state. Every call returns the same object."""
        raise NotImplementedError

    def excess(self) -> Array:
        """The excess of each node, which is negative for a deficit."""
        raise NotImplementedError

    def holding(self, sign: int, above: int) -> Array:
        """Mark the nodes whose excess exceeds ``above`` or, if ``sign < 0``, whose deficit does."""
        return self.excess() > above if sign > 0 else self.excess() < -above

    def reach(self, marks: Array, forward: bool, above: int, found_from: Array) -> Array:
        """Extend ``marks``, in place, to every node that a marked node reaches.

        If not ``forward``, extend it to every node that reaches a marked node. The search follows
        only residuals greater than ``above``. Unless ``found_from`` is empty, it receives each new
        node's parent, and the nodes are returned with parents first.
        """
        raise NotImplementedError

    def inner_flows(self) -> Array:
        """The flow on each listed arc, with zero for the arcs at the terminals."""
        raise NotImplementedError

    def source_side(self, above: int = 0) -> Array:
        """Mark the nodes that an excess can reach, counting only amounts ``above`` a threshold."""
        marks = self.holding(1, above)
        self.reach(marks, True, above, NOTHING)
        return marks

    def sink_side(self, above: int = 0) -> Array:
        """Mark the nodes that can reach a deficit, counting only amounts ``above`` a threshold."""
        marks = self.holding(-1, above)
        self.reach(marks, False, above, NOTHING)
        return marks

    def search(self, forward: bool, above: int, found_from: Array) -> Array:
        """List the source's side, or the sink's if not ``forward``, with parents first."""
        return self.reach(self.holding(1 if forward else -1, above), forward, above, found_from)

    def flows(self) -> Array:
        """The flow on each listed arc."""
        flows = self.inner_flows()
        fill_terminal_arcs(*self.listed.columns, flows)
        return flows

    def flows_near(self, nodes: Array) -> tuple[ArcList, Array | None, Array]:
        """Return the arcs with an end at a marked node, their indices, and their flows."""
        near = self.listed.topology.touching(nodes)
        return self.listed.topology.picked(near), near, self.flows()[near]

    def used_arcs(self) -> tuple[Array, Array, Array]:
        """For a grid with no list of arcs: the tails, heads and flows of the arcs in use."""
        raise NotImplementedError
