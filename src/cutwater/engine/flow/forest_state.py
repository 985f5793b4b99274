"""The state of a network whose arcs have no limit, and the solver that runs on it."""

from __future__ import annotations

import numpy as np

from cutwater.engine.flow.arc_list import NOTHING, ArcList
from cutwater.engine.flow.excess_form import ExcessForm, excess_form_of
from cutwater.engine.flow.listed_state import ListedState, with_flows
from cutwater.engine.flow.listing import listed, only
from cutwater.engine.flow.network_state import NetworkState
from cutwater.engine.flow.problem import Cells, Problem
from cutwater.kernels.searches.arcs import assign_flows
from cutwater.kernels.searches.reach import reach
from cutwater.kernels.solvers import pseudoflow as kernel
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.forest import Forest
from cutwater.kernels.topologies.neighbours import LEFT, NONE, Adjacency, OneWayStencil
from cutwater.results import Array

_NO_SIDE = np.empty(0, np.uint8)


class ForestState(NetworkState):
    """A flow that is stored as a forest: only the arc from a node to its parent may carry any.

    ``form`` is None if the topology is a grid.
    """

    def __init__(self, problem: Problem, form: ExcessForm | None) -> None:
        self.problem, self.form = problem if form is None else form.problem, form
        excess = problem.excess if form is None else form.excess
        assert excess is not None
        if form is None:
            self.size = len(excess) * (2 + len(self._cells().offsets)) // 2
        else:
            self.size = form.size
        self.forest = Forest(len(excess))
        self.forest.plant(excess)
        self._forward: OneWayStencil | Adjacency | None = None
        self._general: ListedState | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return _unpickled, (self.problem, self.forest)

    def graph(self, forward: bool = True) -> OneWayStencil | Adjacency:
        """The arcs, listed at their tails if ``forward``, and otherwise at their heads."""
        if self.form is None:
            return _stencil(self._cells(), forward)
        if not forward:
            return self.form.adjacency(at_tails=False, at_heads=True)
        self._forward = self._forward or self.form.adjacency(at_tails=True, at_heads=False)
        return self._forward

    def with_residuals(self) -> ListedState:
        if self._general is None:
            form = self.form or excess_form_of(self.problem)
            tails, heads, capacities, role = form.problem.columns
            flows = self._flows_on(ArcList(tails, heads, role), capacities)
            self._general = with_flows(form, flows, self.excess())
        return self._general

    def stranded(self) -> int:
        return self.forest.surplus()

    def excess(self) -> Array:
        excess = np.empty(len(self.forest.records), np.int64)
        self.forest.read_excess(excess)
        return excess

    def holding(self, sign: int, above: int) -> Array:
        records = self.forest.records  # A copy of the excess would raise a mine's peak memory.
        marks: Array = records["amount"] > above if sign > 0 else records["amount"] < -above
        marks &= records["parent"] == NONE
        return marks

    def reach(self, marks: Array, forward: bool, above: int, found_from: Array) -> Array:
        if self.form is not None and not self.form.is_unlimited(above):
            return self.with_residuals().reach(marks, forward, above, found_from)
        graph = self.graph(forward)
        return np.asarray(
            reach(graph, self.forest, marks.view(np.uint8), forward, above, found_from)
        )

    def inner_flows(self) -> Array:
        return self._flows_on(self.listed.topology, self.listed.columns[2])

    def flows_in_grid(self, nodes: Array, has_weight: Array) -> tuple[ArcList, None, Array]:
        """Do for a grid what ``flows_near`` does, but omit the arcs that cannot affect the answer.

        Two kinds of arc are omitted: arcs without flow between a marked cell and an unmarked one,
        and arcs among cells that no path joins to a weight or a flow, such as the air above a mine.
        """
        (tails, heads, flows), cells = self.used_arcs(), only(self._cells(), nodes)
        starts = has_weight.copy()
        starts[tails] = starts[heads] = True
        joined = np.zeros_like(starts)
        for forward in (True, False):
            marks = starts & nodes
            reach(_stencil(cells, forward), None, marks.view(np.uint8), forward, 0, NOTHING)
            joined |= marks
        inner, leaves = listed(only(cells, joined), touching=joined), nodes[tails] != nodes[heads]
        ends = np.append(inner.tails, tails[leaves]), np.append(inner.heads, heads[leaves])
        flows = np.append(self._flows_on(inner, NOTHING), flows[leaves])
        return ArcList(*ends, inner.role), None, flows

    def used_arcs(self) -> tuple[Array, Array, Array]:
        sent = self.forest.sent()
        children = np.flatnonzero(sent).astype(np.int32)
        parents, sent = self.forest.records["parent"][children], sent[children]
        upward = sent > 0
        return np.where(upward, children, parents), np.where(upward, parents, children), abs(sent)

    def _flows_on(self, arcs: ArcList, capacities: Array) -> Array:
        parents, sent = self.forest.records["parent"], self.forest.sent()
        flows: Array = assign_flows(arcs.tails, arcs.heads, capacities, parents, sent)
        return flows

    def _cells(self) -> Cells:
        assert isinstance(self.problem.topology, Cells)
        return self.problem.topology


def _stencil(cells: Cells, forward: bool) -> OneWayStencil:
    if forward:
        return OneWayStencil(cells.offsets, cells.side, LEFT)
    return OneWayStencil(-np.asarray(cells.offsets), cells.side, cells.head_side)


def _unpickled(problem: Problem, forest: Forest) -> ForestState:
    state = ForestState(problem, excess_form_of(problem))
    state.forest = forest
    return state


def pseudoflow(state: ForestState, steps: StepCounter) -> bool:
    return kernel.solve(state.graph(), state.forest, _NO_SIDE, False, steps)
