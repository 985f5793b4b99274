"""What any state of a network can tell, and the general state to which each can be converted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self, TypeVar, cast

import numpy as np

from cutwater.engine.flow.arc_list import NOTHING, ArcList
from cutwater.engine.flow.listing import ListedProblem
from cutwater.engine.flow.problem import Problem
from cutwater.engine.flow.state import State
from cutwater.kernels.searches.reach import reach
from cutwater.kernels.support.scans import sum_of_positives
from cutwater.kernels.topologies.lattice import Lattice
from cutwater.kernels.topologies.neighbours import NONE
from cutwater.kernels.topologies.residual import Residual
from cutwater.kernels.topologies.terminals import fill_terminal_arcs
from cutwater.results import Array

Kernel = TypeVar("Kernel", bound=Callable[..., Any])
ALL = slice(0, None)  # As ``own``, for a graph that keeps the problem's numbers.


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


@cache
def _specialised(fused: Any, graph: str) -> Any:
    return fused[graph]


@dataclass(eq=False)
class ResidualState(NetworkState):
    """A residual graph, and the excess of each of its nodes.

    The graph may pad or renumber the problem's nodes. For any array in the graph's numbering, such
    as ``balance``, ``balance[own]`` is in the problem's numbering.
    """

    problem: Problem
    graph: Residual | Lattice
    balance: Array  # The excess, by the graph's numbers.
    own: slice | Array
    size: int
    # The source's side of a minimum cut, if the last solver left one. It holds all the excess
    # and no deficit, and no residual arc leaves it.
    side: Array | None

    def copy(self) -> Self:
        side = None if self.side is None else self.side.copy()
        return replace(self, graph=self.graph.copy(), balance=self.balance.copy(), side=side)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """Copy the unpickled arrays. They may be shared or read-only, and edits write to them."""
        side = None if fields["side"] is None else np.array(fields["side"])
        vars(self).update(fields, balance=np.array(fields["balance"]), side=side)

    def with_residuals(self) -> Self:
        return self

    def kernel(self, fused: Kernel) -> Kernel:
        """The version of a kernel for this graph's type. Cython takes microseconds to pick it."""
        return cast(Kernel, _specialised(fused, type(self.graph).__name__))

    def numbers_of(self, nodes: Array) -> Array:
        """The graph's numbers for these nodes of the problem."""
        own = self.own
        numbers: Array = (
            np.add(nodes, own.start, dtype=np.int32) if isinstance(own, slice) else own[nodes]
        )
        return numbers

    def can_gather_deficits(self) -> bool:
        """Whether the deficits add up within 64 bits, so that a solver may move them.

        Deficits that come from terminals always do.
        """
        given = self.problem.excess
        return given is None or bool(np.minimum(given, 0).sum(dtype=float) > -(2.0**61))

    def stranded(self) -> int:
        return sum_of_positives(self.balance)

    def excess(self) -> Array:
        return self.balance[self.own]

    def reach(self, marks: Array, forward: bool, above: int, found_from: Array) -> Array:
        count, reached = len(self.balance), marks
        if self.own is not ALL:
            reached = np.zeros(count, bool)
            reached[self.own] = marks
        finder, roots = NOTHING, 0
        if len(found_from):
            finder, roots = np.full(count, NONE, np.int32), int(np.count_nonzero(marks))
        search = self.kernel(reach)
        order = search(self.graph, None, reached.view(np.uint8), forward, above, finder)
        if reached is not marks:
            marks[:] = reached[self.own]
        if not len(found_from):
            return NOTHING
        order = np.asarray(order)
        own_number = np.empty(count, np.int32)
        own_number[self.own] = np.arange(len(marks), dtype=np.int32)
        found_from[own_number[order[roots:]]] = own_number[finder[order[roots:]]]
        found: Array = own_number[order]
        return found


def lattice_state(lattice: Lattice, balance: Array) -> ResidualState:
    """Wrap a filled lattice and its excesses as a state, which then owns and changes both."""
    own, size = slice(lattice.margin, -lattice.margin), len(balance) + lattice.table().size
    return ResidualState(Problem(None), lattice, balance, own, size, None)


def unit_graph(
    nodes: int, tails: Array, heads: Array, is_open: Array, ceiling: int
) -> tuple[Residual, Array]:
    """Build a graph in which each open arc has a residual of 1, and give each arc's slot in it."""
    degrees = np.column_stack([np.bincount(ends, minlength=nodes) for ends in (tails, heads)])
    graph, slots = Residual(nodes, 2 * len(tails), ceiling), np.empty(len(tails), np.int32)
    graph.make_room(degrees.astype(np.int32).ravel(), False)
    graph.insert(tails, heads, is_open.astype(np.int32), np.zeros(nodes, np.uint8), False, slots)
    return graph, slots
