"""Runs a textbook method one path at a time, with numbers of any size.

The residuals are kept here as Python integers. The kernel only searches for paths, and is told only
which arcs have room.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cutwater.choices import Method
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.residual_state import unit_graph
from cutwater.exact.amounts import Amounts
from cutwater.kernels.solvers.dinic import Dinic
from cutwater.kernels.solvers.edmonds_karp import EdmondsKarp
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.neighbours import INNER, NONE, SOURCE
from cutwater.results import Array


class Sent:
    """The amounts that the steps have sent, from which the flow after any step can be found."""

    def __init__(self, slots: Array, size: int) -> None:
        self._slots, self._size = slots, size
        self._hops: list[tuple[list[int], list[int], int]] = []

    def add(self, slots: list[int], reverses: list[int], units: int) -> int:
        """Record one augmenting path, and return the number of paths so far."""
        self._hops.append((slots, reverses, units))
        return len(self._hops)

    def flows_after(self, steps: int) -> Array:
        """The flow on each arc after the first ``steps`` paths."""
        net = [0] * (self._size + 1)  # The last item serves the arcs that have no slot.
        for slots, reverses, units in self._hops[:steps]:
            for slot, reverse in zip(slots, reverses, strict=True):
                net[slot] += units
                net[reverse] -= units
        flows: Array = np.maximum(np.array(net, object)[self._slots], 0)
        return flows


class Step(NamedTuple):
    """One augmenting path. After the last comes a step with no nodes, for the search that fails."""

    nodes: list[int]
    backward: list[bool]  # For each hop, whether it takes flow back.
    units: int
    searches: int  # The number of searches so far.
    found_levels: Array  # Distances from the extra source that feeds the real sources.
    sent: Sent
    paths: int  # The number of paths so far, including this one.

    def levels(self) -> Array:
        """Each node's distance from the sources, or NONE if the search stopped short of it."""
        levels = self.found_levels[:-2] - 1
        is_beyond = levels >= len(self.nodes) if self.nodes else False
        return np.where((levels < 0) | is_beyond, NONE, levels)


def shortest_paths(arcs: ArcList, capacities: Amounts, method: Method) -> Iterator[Step]:
    """Yield each step of the method. The flow must be bounded, and the capacities integers."""
    # Add one source that feeds all the sources, and one sink that all the sinks feed. Each path is
    # then a shortest one over all the terminals.
    source, terminals = len(arcs.role), np.flatnonzero(arcs.role != INNER)
    is_source = arcs.role[terminals] == SOURCE
    tails = np.append(arcs.tails, np.where(is_source, source, terminals)).astype(np.int32)
    heads = np.append(arcs.heads, np.where(is_source, terminals, source + 1)).astype(np.int32)
    limits = np.append(capacities.values.astype(object), np.zeros(len(terminals), object))
    limits[np.append(capacities.is_infinite(), np.ones(len(terminals), bool))] = limits.sum() + 1

    graph, slots = unit_graph(source + 2, tails, heads, limits != 0, 1)
    limit = defaultdict(int, zip(slots.tolist(), limits.tolist(), strict=True))
    room, excess = limit.copy(), np.zeros(source + 2, np.int64)
    excess[-2:] = 1, -1
    search = (Dinic if method == "dinic" else EdmondsKarp)(graph, excess, StepCounter())
    sent, paths = Sent(slots[: len(arcs.tails)], 2 * len(tails)), 0
    while path := search.next_path():
        hops = [graph.describe(slot) for slot in path]
        backward = [room[slot] > limit[slot] for slot in path]
        units = min(room[slot] for slot in path)
        for slot, (_, reverse) in zip(path, hops, strict=True):
            room[slot] -= units
            room[reverse] += units
            graph.set_open(slot, room[slot] > 0)
            graph.set_open(reverse, True)
        nodes, paths = [head for head, _ in hops[:-1]], sent.add(path, [r for _, r in hops], units)
        yield Step(nodes, backward[1:-1], units, search.searches, search.found_levels, sent, paths)
    yield Step([], [], 0, search.searches, search.found_levels, sent, paths)
