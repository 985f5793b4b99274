"""Lets each node in turn send flow to all earlier nodes, and then join them (after Hao and Orlin).

Flow between earlier nodes adds nothing to the net flow across any later cut, so it is left in
place. The next node can then reuse a long path that its neighbour found.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s
from cutwater.kernels.support.exact_array import table_of

if not cython.compiled:
    from typing import Any

    from cutwater.kernels.solvers.local_flow import LocalFlow
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.exact_array import ExactArray
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.edge_graph import EdgeGraph

    RECORDS_AT_ONCE: int


class GrowingSink:
    """The base class for a pass in which the set of sinks grows, starting from ``sinks``.

    A run stops early if its budget of steps is spent.
    """

    def __init__(self, graph: EdgeGraph, sinks: Buffer) -> None:
        self.graph, self.flow, self.first = graph, LocalFlow(graph), sinks[0]
        for sink in sinks.tolist():
            self.flow.unite(sink, self.first)

    def join(self, node: int) -> int:
        self.flow.unite(node, self.first)
        return self.graph.keep()

    def advance(self, order: Buffer) -> int:
        """Send flow from each node of ``order``, and return how many finished. For subclasses."""
        with cython.gil:
            raise NotImplementedError

    def run(self, order: Buffer, steps: StepCounter) -> int:
        """Call ``advance``, without the GIL unless the numbers are Python objects."""
        self.flow.steps = steps
        self.flow.aim_at_group(self.first)
        if self.graph.kept.width:
            with cython.nogil:
                done = self.advance(order)
        else:
            done = self.advance(order)
        self.graph.undo()
        return done


class WeakestSide(GrowingSink):
    """Finds the least cut whose side is a single node, or has none of the first sinks.

    Each node tries to send the value of the best cut so far. If it cannot, the nodes that it
    reaches are the side of a better cut.
    """

    def __init__(self, graph: EdgeGraph, sinks: Buffer) -> None:
        super().__init__(graph, sinks)
        self.best, self.side, self.count = graph.degrees(), zero_int32s(graph.nodes), 1
        for node in range(graph.nodes):
            if self.best.is_less(node, self.best, 0):
                self.best.copy(0, self.best, node)
                self.side[0] = node

    def advance(self, order: Buffer) -> int:
        for index in range(len(order)):
            if not self.flow.send(order[index], self.best, 0):
                if self.flow.steps.over_budget():
                    return index
                self.best.subtract(0, self.flow.left, 0)
                self.count = self.flow.seen
                for place in range(self.count):
                    self.side[place] = self.flow.queue[place]
            self.join(order[index])
        return len(order)

    def cut(self) -> tuple[Any, Buffer]:
        """The value of the best cut so far, and the nodes of its side."""
        return self.best.numbers(1).item(), np.asarray(self.side)[: self.count]


class FlowRecorder(GrowingSink):
    """Sends each node's entry in ``supplies`` to the sinks, and records the changed residuals.

    A run stops once it has recorded more than ``RECORDS_AT_ONCE`` changes.
    """

    def __init__(self, graph: EdgeGraph, sinks: Buffer, supplies: Buffer) -> None:
        super().__init__(graph, sinks)
        self.supplies = ExactArray(table_of(supplies, graph.kept.width))
        room = RECORDS_AT_ONCE + graph.slots // 2
        self.slots, self.residuals = zero_int32s(room), graph.kept.zeros(room)
        self.counts, self.recorded = zero_int32s(graph.nodes), 0

    def advance(self, order: Buffer) -> int:
        self.recorded = 0
        for index in range(len(order)):
            if self.recorded > RECORDS_AT_ONCE:
                return index
            self.flow.send(order[index], self.supplies, order[index])
            if self.flow.steps.over_budget():
                return index
            self.counts[index] = self.graph.changed
            for place in range(self.graph.changed):
                self.slots[self.recorded] = self.graph.touched[place]
                self.residuals.copy(self.recorded, self.graph.residuals, self.graph.touched[place])
                self.recorded += 1
            self.join(order[index])
        return len(order)

    def changes(self, done: int) -> tuple[Buffer, Buffer, Buffer]:
        """The changes made by the first ``done`` nodes, where ``done`` is the last run's result.

        Returns how many slots each node changed, those slots, and their new residuals.
        """
        counts, slots = np.array(self.counts[:done]), np.array(self.slots[: self.recorded])
        return counts, slots, self.residuals.numbers(self.recorded)
