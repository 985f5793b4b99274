"""Runs a textbook method one path at a time, with numbers of any size.

The residuals are kept here as Python integers. The kernel only searches for paths, and is told only
which arcs have room.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.network_state import unit_graph
from cutwater.exact.amounts import Amounts
from cutwater.kernels.solvers.dinic import Dinic
from cutwater.kernels.solvers.edmonds_karp import EdmondsKarp
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.neighbours import INNER, NONE, SOURCE
from cutwater.results import Array


class Residuals:
    """The residual network of a run, and the paths that have been sent through it.

    A slot is one direction of an arc. Two opposite arcs share their two slots, and a loop or an arc
    of no capacity has none. Each node's slots are consecutive, in the order of its arcs.

    Two extra nodes come last: one feeds all the sources, and all the sinks feed the other. Each
    path is then a shortest one over all the terminals.
    """

    def __init__(self, arcs: ArcList, capacities: Amounts) -> None:
        terminals = np.flatnonzero(arcs.role != INNER)
        tails, heads, role = arcs.with_terminals(terminals, arcs.role[terminals] == SOURCE)
        limits = np.append(capacities.values.astype(object), np.zeros(len(terminals), object))
        is_unlimited = np.append(capacities.is_infinite(), np.ones(len(terminals), bool))
        limits[is_unlimited] = limits.sum() + 1
        kept = np.flatnonzero((limits != 0) & (tails != heads))
        self.ends, pairs = _pair_opposites(tails[kept], heads[kept], len(role))
        order = np.argsort(self.ends.ravel(), kind="stable")
        both = np.argsort(order).reshape(-1, 2)
        slots = np.full(len(tails), NONE)
        slots[kept] = both[pairs, (tails[kept] > heads[kept]).astype(int)]
        self.arcs, self.capacities = arcs, limits[: len(arcs.tails)]
        self.slots = slots[: len(arcs.tails)]  # Of each arc, or NONE.
        self.tails, self.heads = self.ends.ravel()[order], self.ends.ravel()[order ^ 1]
        self.reverse = both.ravel()[order ^ 1]
        self.limits = np.zeros(len(order), object)
        self.limits[slots[kept]] = limits[kept]
        self.sent: list[tuple[list[int], int]] = []  # The slots and the units of each path.

    def net_after(self, paths: int) -> Array:
        """The net flow through each slot after so many paths. A last 0 serves the slot NONE."""
        net = np.zeros(len(self.limits) + 1, object)
        for slots, units in self.sent[:paths]:
            net[slots] += units
            net[self.reverse[slots]] -= units
        return net

    def flows_after(self, paths: int) -> Array:
        """The flow on each arc after so many paths."""
        flows: Array = np.maximum(self.net_after(paths)[self.slots], 0)
        return flows


def _pair_opposites(tails: Array, heads: Array, nodes: int) -> tuple[Array, Array]:
    """Pair the k-th arc from one node to another with the k-th arc back, if there is one.

    Returns the two nodes of each pair or single arc, the lower first, and the pair of each arc.
    """
    ends = np.sort(np.column_stack((tails, heads)), axis=1).astype(np.int64)
    link = ends[:, 0] * nodes + ends[:, 1]
    way = 2 * link + (tails > heads)
    order = np.argsort(way, kind="stable")
    earlier = (np.arange(len(way)) - np.searchsorted(way[order], way[order]))[np.argsort(order)]
    keys = np.searchsorted(link[order], link) + earlier
    _, firsts, pairs = np.unique(keys, return_index=True, return_inverse=True)
    return ends[np.sort(firsts)].astype(np.int32), np.argsort(np.argsort(firsts))[pairs]


class Step(NamedTuple):
    """One augmenting path. After the last comes a step with no nodes, for the search that fails."""

    nodes: list[int]
    backward: list[bool]  # For each hop, whether it takes flow back.
    narrowest: list[int]  # The slots that the path fills.
    units: int
    searches: int  # The number of searches so far.
    found_levels: Array  # Distances from the extra source that feeds the real sources.
    residuals: Residuals
    paths: int  # The number of paths so far, including this one.

    def levels(self) -> Array:
        """Each node's distance from the sources, or NONE if the search stopped short of it."""
        levels = self.found_levels[:-2] - 1
        is_beyond = levels >= len(self.nodes) if self.nodes else False
        return np.where((levels < 0) | is_beyond, NONE, levels)


def shortest_paths(arcs: ArcList, capacities: Amounts, method: str) -> Iterator[Step]:
    """Yield each step of the method. The flow must be bounded, and the capacities integers."""
    residuals, excess = Residuals(arcs, capacities), np.zeros(len(arcs.role) + 2, np.int64)
    excess[-2:] = 1, -1
    # Every arc leads to a higher node, so the graph pairs none itself, and numbers its slots alike.
    lower, higher = residuals.ends.T.copy()
    graph, _ = unit_graph(len(excess), lower, higher, np.ones(len(lower), bool), 1)
    limits, sent = residuals.limits.tolist(), residuals.sent
    room, reverse = limits.copy(), residuals.reverse.tolist()
    for slot, limit in enumerate(limits):
        graph.set_open(slot, limit > 0)
    search = (Dinic if method == "dinic" else EdmondsKarp)(graph, excess, StepCounter())
    while True:
        path = search.next_path()
        backward = [room[slot] > limits[slot] for slot in path[1:-1]]
        units = min((room[slot] for slot in path), default=0)
        for slot in path:
            room[slot] -= units
            room[reverse[slot]] += units
            graph.set_open(slot, room[slot] > 0)
            graph.set_open(reverse[slot], True)
        sent += [(path[1:-1], units)] if path else []
        nodes, filled = residuals.heads[path[:-1]].tolist(), [s for s in path if not room[s]]
        found = search.searches, search.found_levels
        yield Step(nodes, backward, filled, units, *found, residuals, len(sent))
        if not path:
            return
