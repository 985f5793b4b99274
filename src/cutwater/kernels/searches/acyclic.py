"""Turns a pseudoflow into a flow without cycles (after Sleator and Tarjan)."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from cutwater.kernels.topologies.exact_flows import ExactFlows
    from cutwater.kernels.topologies.neighbours import Adjacency

    NEW: int
    OPEN: int
    DONE: int


class Settling:
    """Cancels the cycles of a pseudoflow, and then removes its excesses and deficits.

    ``entering`` and ``leaving`` list the indices of the arcs into and out of each node. Flow is
    taken off a node's arcs in the order listed. ``leaving`` is read only at nodes with a deficit.

    After ``run``, every arc with flow leads from an earlier node in ``order`` to a later node.
    """

    def __init__(self, exact: ExactFlows, entering: Adjacency, leaving: Adjacency) -> None:
        self.exact, self.entering, self.leaving = exact, entering, leaving
        nodes = len(self.exact.role)
        self.order, self.path = zero_int32s(nodes), zero_int32s(nodes)
        self.scanned = zero_int32s(nodes)  # How many of the node's arcs are done with.
        self.state = zero_bytes(nodes)

    def run(self) -> int:
        if self.exact.mixed:  # Taking the GIL for each fine part could wait on other threads.
            return self.settle()
        with cython.nogil:
            self.settle()
        return 0

    def settle(self) -> int:
        self.cancel_cycles()
        for index in range(len(self.order)):
            self.give_back(self.leaving, self.order[index], -1)
        for index in range(len(self.order) - 1, -1, -1):
            self.give_back(self.entering, self.order[index], 1)
        return 0

    def cancel_cycles(self) -> int:
        """Search depth first against the flow, emptying one arc of each cycle met."""
        done = 0
        for start in range(len(self.order)):
            if self.state[start] == DONE:
                continue
            self.path[0], self.state[start] = start, OPEN
            depth = 0
            while depth >= 0:
                node = self.path[depth]
                self.exact.steps.add(2)
                if self.entering.first(node) + self.scanned[node] == self.entering.end(node):
                    self.order[done], self.state[node] = node, DONE
                    done += 1
                    depth -= 1
                    continue
                arc = self.current_arc(node)
                tail = self.exact.tails[arc]
                if self.state[tail] == DONE or self.exact.sign(arc) == 0:
                    self.scanned[node] += 1
                elif self.state[tail] == NEW:
                    depth += 1
                    self.path[depth], self.state[tail] = tail, OPEN
                else:
                    depth = self.cancel_cycle(depth, tail)
        return 0

    def cancel_cycle(self, depth: int, tail: int) -> int:
        """Cancel the cycle that runs along the search path from ``tail`` to the node at ``depth``.

        Returns the depth of the first arc that becomes empty, where the search goes on.
        """
        emptied = first = depth
        least = self.current_arc(self.path[depth])
        while self.path[first] != tail:
            first -= 1
            if not self.exact.is_less(least, self.current_arc(self.path[first])):
                emptied, least = first, self.current_arc(self.path[first])
        self.exact.hold(least, 1)
        for step in range(first, depth + 1):
            self.exact.add(self.current_arc(self.path[step]), -1)
            if step > emptied:
                self.state[self.path[step]] = NEW
        self.exact.steps.add(depth - first)
        return emptied

    def current_arc(self, node: int) -> int:
        return self.entering.head(node, self.entering.first(node) + self.scanned[node])

    def give_back(self, arcs: Adjacency, node: int, sign: int) -> int:
        """Remove the node's excess (``sign`` 1) or deficit (-1) by taking flow off its ``arcs``."""
        excess = self.exact.excess(node)
        if self.exact.sign(excess) == sign:
            for slot in range(arcs.first(node), arcs.end(node)):
                arc = arcs.head(node, slot)
                self.exact.hold(excess, sign)
                is_last = not self.exact.is_less(arc, self.exact.held)
                if not is_last:
                    self.exact.hold(arc, 1)
                self.exact.send(arc, -1)
                self.exact.steps.add(2)
                if is_last:
                    break
        return self.exact.steps.add(1)
