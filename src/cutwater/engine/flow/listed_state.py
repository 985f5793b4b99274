"""The general state of a list of arcs, from which each arc's flow can be read."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from cutwater.engine.flow.arc_list import NOTHING, ArcList
from cutwater.engine.flow.excess_form import ExcessForm
from cutwater.engine.flow.network_state import ALL, ResidualState
from cutwater.engine.flow.sampling import SAMPLE
from cutwater.kernels.support.buffers import sparse_bytes
from cutwater.kernels.topologies.journal import Journal, change_capacities
from cutwater.kernels.topologies.lattice import Lattice
from cutwater.kernels.topologies.neighbours import NONE
from cutwater.kernels.topologies.renumbering import breadth_first, renumber
from cutwater.kernels.topologies.residual import Residual
from cutwater.kernels.topologies.terminals import fill_terminal_arcs
from cutwater.results import Array

# Scattered nodes are renumbered breadth first, unless one node in this many waits in the queue.
# Shuffled images and volumes stay far below that, and random graphs pass it within a few levels.
_NODES_PER_WAITING = 8
# That search does not pass a node with more arcs than this, whose neighbours have no order.
# It is above the degree of any usual grid.
_HUB_DEGREE = 256


@dataclass(eq=False)
class ListedState(ResidualState):
    """A residual state that knows the slot of each listed arc in its graph.

    Every inner arc has a slot, even one with no capacity, because an edit may raise the capacity.
    """

    places: Array  # Each arc's slot when the graph was built, or NONE. A lattice needs none.
    shifts: Array | None = None  # How far renumbering has moved each node's slots since then.

    def slots_of(self, arcs: Array) -> Array:
        """The slots of these inner arcs in the graph."""
        tails, heads, _ = self.listed.topology
        if isinstance(self.graph, Lattice):
            return np.asarray(self.graph.arcs_between(tails[arcs], heads[arcs]))
        return self._slots(arcs)

    def inner_flows(self) -> Array:
        return self._flows_on(ALL, self.listed.columns)

    def push_flows(self, flows: Array) -> None:
        """Send these flows along the inner arcs. The caller must set the excess to match."""
        if isinstance(self.graph, Lattice):
            self.graph.push_flows(*self.listed.topology, flows)
        else:
            self.graph.push_flows(self._slots(), flows)

    def flows_near(self, nodes: Array) -> tuple[ArcList, Array | None, Array]:
        near = self.listed.topology.touching(nodes)
        tails, heads, role = arcs = self.listed.topology.picked(near)
        capacities = NOTHING if self.problem.capacities is None else self.problem.capacities[near]
        flows = self._flows_on(near, (tails, heads, capacities, role))
        fill_terminal_arcs(tails, heads, capacities, role, flows)
        return arcs, near, flows

    def _flows_on(self, arcs: Array | slice, columns: tuple[Array, Array, Array, Array]) -> Array:
        """The inner flows on these arcs, whose ``columns`` are given too."""
        flows = np.zeros(len(columns[0]), np.int64)
        if isinstance(self.graph, Lattice):
            self.graph.read_flows(*columns, flows)
        else:
            self.graph.read_flows(self._slots(arcs), columns[2], flows)
        return flows

    def _slots(self, arcs: Array | slice = ALL) -> Array:
        """The slots of any arcs, with NONE for those that are not inner."""
        places: Array = self.places[arcs]
        if self.shifts is None:
            return places
        shifts = self.shifts[self.listed.topology.tails[arcs]]
        return np.where(places == NONE, places, places + shifts)


def listed_state(form: ExcessForm) -> ListedState:
    """Build a state with no flow, on the graph that suits the form's layout.

    The state may take over the form's array of excesses and change it.
    """
    # An arc of capacity 0 is inserted with capacity 1 and then lowered to 0. Otherwise its slot
    # would look empty, and another arc could take it.
    closed = form.closed_arcs() if form.totals.closed_arcs else NOTHING
    state = _on_lattice(form, closed) or _on_residual(form, closed)
    if len(closed):
        tails = state.numbers_of(form.problem.topology.tails[closed])
        journal = Journal(state.balance, sparse_bytes(len(state.balance)), 0)
        amounts = np.full(len(closed), -1, np.int64)
        change_capacities(journal, state.graph, tails, state.slots_of(closed), amounts)
    return state


def with_flows(form: ExcessForm, flows: Array, excess: Array) -> ListedState:
    """The general state with these inner flows, and the excess that they leave."""
    state = listed_state(form)
    state.push_flows(flows)
    state.balance[state.own] = excess
    return state


def _on_lattice(form: ExcessForm, closed: Array) -> ListedState | None:
    """Build the state on a lattice, or return None unless every inner arc gets its own slot."""
    if form.layout.offsets is None:
        return None
    lattice = Lattice(form.nodes, form.layout.offsets, form.ceiling)
    if not (lattice.insert(*form.problem.columns) and lattice.insert(*_opened(form, closed))):
        return None
    own = slice(lattice.margin, -lattice.margin)
    return ListedState(form.problem, lattice, form.padded_excess, own, form.size, None, NOTHING)


def _on_residual(form: ExcessForm, closed: Array) -> ListedState:
    degrees, places = form.degrees, np.empty(len(form.problem.topology.tails), np.int32)
    if len(closed):
        tails, heads, _ = form.problem.topology.picked(closed)
        ends = np.concatenate((2 * tails.astype(np.intp), 2 * heads.astype(np.intp) + 1))
        degrees = np.add(degrees, np.bincount(ends, minlength=len(degrees)), dtype=np.int32)
    # If every arc has an opposite, as in an undirected network, half the slots are enough.
    may_pair = len(places) > SAMPLE and not np.count_nonzero(degrees[0::2] != degrees[1::2])
    graph = _residual(form, degrees, closed, places, True) if may_pair else None
    graph = graph or _residual(form, degrees, closed, places, False)
    assert graph is not None
    most_waiting = form.nodes // _NODES_PER_WAITING
    if not (form.layout.scattered and (near := breadth_first(graph, most_waiting, _HUB_DEGREE))):
        return ListedState(form.problem, graph, form.excess, ALL, form.size, None, places)
    order, number = near
    graph, shifts = renumber(graph, order, number)
    balance = form.excess.take(order)
    return ListedState(form.problem, graph, balance, number, form.size, None, places, shifts)


def _residual(
    form: ExcessForm, degrees: Array, closed: Array, places: Array, pairs_only: bool
) -> Residual | None:
    """Build the graph, and fill ``places``. Returns None if an arc finds no room."""
    arcs, scattered = form.totals.inner_arcs + len(closed), form.layout.scattered
    graph = Residual(form.nodes, arcs if pairs_only else 2 * arcs, form.ceiling)
    graph.make_room(degrees, pairs_only)
    if not graph.insert(*form.problem.columns, scattered, places):
        return None
    if len(closed):
        slots = np.empty(len(closed), np.int32)
        if not graph.insert(*_opened(form, closed), scattered, slots):
            return None
        places[closed] = slots
    return graph


def _opened(form: ExcessForm, closed: Array) -> tuple[Array, Array, Array, Array]:
    """The columns of just these arcs, each with a capacity of 1."""
    tails, heads, role = form.problem.topology.picked(closed)
    return tails, heads, np.ones(len(closed), np.int32), role
