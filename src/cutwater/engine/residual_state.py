"""The general state, with a residual for each arc, and the solvers that run on it."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from cutwater.engine.arc_list import NOTHING, ArcList
from cutwater.engine.folding import Folded
from cutwater.engine.network_state import NetworkState
from cutwater.kernels.searches.reach import reach
from cutwater.kernels.solvers import dinic as dinic_kernel
from cutwater.kernels.solvers import edmonds_karp as edmonds_karp_kernel
from cutwater.kernels.solvers import incremental_bfs as incremental_bfs_kernel
from cutwater.kernels.solvers import pseudoflow as pseudoflow_kernel
from cutwater.kernels.solvers import push_relabel as push_relabel_kernel
from cutwater.kernels.solvers.sweep import sweep
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.forest import Forest
from cutwater.kernels.topologies.lattice import Lattice
from cutwater.kernels.topologies.neighbours import NONE
from cutwater.kernels.topologies.renumbering import renumber
from cutwater.kernels.topologies.residual import Residual
from cutwater.kernels.topologies.terminals import fill_terminal_arcs
from cutwater.kernels.topologies.turning import turn_round
from cutwater.results import Array


class ResidualState(NetworkState):
    """``graph`` may number the nodes in its own way, and ``own`` picks the problem's from those.

    It uses up the excess of ``folded``. If ``plain``, it is the problem's own network.
    """

    folded: Folded
    graph: Residual | Lattice

    def __init__(self, folded: Folded, plain: bool = False) -> None:
        self.problem, self.folded = folded.problem, folded
        self.size = folded.nodes + folded.totals.inner_arcs
        self.balance, self.shifts = folded.excess, None
        self.own: slice | Array = slice(None)
        if not plain and folded.offsets is not None:
            lattice = Lattice(folded.nodes, folded.offsets, folded.ceiling)
            if lattice.insert(*folded.columns):
                self.graph, self.balance = lattice, folded.padded_excess
                self.own = slice(lattice.margin, -lattice.margin)
                return
            del lattice
        self.graph = self._build(NOTHING)
        if not plain and folded.scattered and (renumbered := renumber(self.graph)):
            self.graph, self.own, self.shifts = renumbered
            self.balance = np.empty_like(folded.excess)
            self.balance[self.own] = folded.excess

    def take_over(self, other: NetworkState, flows: Array) -> None:
        """Start from the inner ``flows`` of another state, and the excess that they leave."""
        if isinstance(self.graph, Lattice):
            self.graph.push_flows(*self.folded.arcs, flows)
        else:
            self.graph.push_flows(self._places(), flows)
        self.balance[self.own] = other.excess()

    def can_gather_deficits(self) -> bool:
        """Whether they add up within 64 bits, as those that come from terminals are sure to."""
        given = self.problem.excess
        return given is None or bool(np.minimum(given, 0).sum(dtype=float) > -(2.0**61))

    def stranded(self) -> int:
        return int(self.balance.sum(where=self.balance > 0))

    def excess(self) -> Array:
        return self.balance[self.own]

    def reach(self, marks: Array, forward: bool, above: int, found_from: Array) -> Array:
        count = len(self.balance)
        reached, finder = (
            np.zeros(count, bool),
            np.full(count if len(found_from) else 0, NONE, np.int32),
        )
        reached[self.own] = marks
        roots = np.count_nonzero(marks)
        order = np.asarray(reach(self.graph, None, reached.view(np.uint8), forward, above, finder))
        marks[:] = reached[self.own]
        if not len(found_from):
            return NOTHING
        own_number = np.empty(count, np.int32)
        own_number[self.own] = np.arange(len(marks), dtype=np.int32)
        found_from[own_number[order[roots:]]] = own_number[finder[order[roots:]]]
        found: Array = own_number[order]
        return found

    def flows_near(self, nodes: Array) -> tuple[ArcList, Array | None, Array]:
        if not isinstance(self.graph, Lattice):
            return super().flows_near(nodes)
        (tails, heads, role), capacities = self.folded.arcs, self.problem.capacities
        near = self.folded.arcs.touching(nodes)
        columns = (
            tails[near],
            heads[near],
            NOTHING if capacities is None else capacities[near],
            role,
        )
        flows = np.zeros(len(near), np.int64)
        self.graph.read_flows(*columns, flows)
        fill_terminal_arcs(*columns, flows)
        return ArcList(*columns[:2], role), near, flows

    def inner_flows(self) -> Array:
        flows = np.zeros(len(self.folded.arcs.tails), np.int64)
        if isinstance(self.graph, Lattice):
            self.graph.read_flows(*self.folded.columns, flows)
        else:
            self.graph.read_flows(self._places(), self.folded.capacities, flows)
        return flows

    def _build(self, places: Array) -> Residual:
        folded = self.folded
        graph = Residual(folded.nodes, 2 * folded.totals.inner_arcs, folded.ceiling)
        graph.insert(*folded.columns, folded.degrees, folded.jumpy, places)
        return graph

    def _places(self) -> Array:
        """Each arc's slot. Building again finds them, so the value alone need not store them."""
        places = np.empty(len(self.folded.arcs.tails), np.int32)
        self._build(places)
        if self.shifts is not None:
            np.add(places, self.shifts[self.folded.arcs.tails], places, where=places != NONE)
        return places


Solver = Callable[[ResidualState, StepCounter], bool]


def incremental_bfs(state: ResidualState, steps: StepCounter) -> bool:
    if isinstance(state.graph, Lattice) and state.can_gather_deficits():
        sweep(state.graph, state.balance, steps)
    return incremental_bfs_kernel.solve(state.graph, state.balance, steps)


def pseudoflow(state: ResidualState, steps: StepCounter) -> bool:
    forest = Forest(len(state.balance))
    forest.plant(state.balance)
    solved = pseudoflow_kernel.solve(state.graph, forest, True, steps)
    forest.read_excess(state.balance)
    return solved


def push_relabel(state: ResidualState, steps: StepCounter) -> bool:
    return push_relabel_kernel.solve(state.graph, state.balance, steps)


def backward(solver: Solver) -> Solver:
    """The same solver, moving deficits to the excess."""

    def solve(state: ResidualState, steps: StepCounter) -> bool:
        if not state.can_gather_deficits():
            return False
        turn_round(state.graph, state.balance, StepCounter())
        solved = solver(state, steps)
        turn_round(state.graph, state.balance, StepCounter())
        return solved

    return solve


def dinic(state: ResidualState, steps: StepCounter) -> bool:
    assert isinstance(state.graph, Residual)
    return dinic_kernel.solve(state.graph, state.balance, steps)


def edmonds_karp(state: ResidualState, steps: StepCounter) -> bool:
    assert isinstance(state.graph, Residual)
    return edmonds_karp_kernel.solve(state.graph, state.balance, steps)
