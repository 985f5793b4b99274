"""The primal network simplex method (Dantzig), with Grigoriadis's search by blocks.

Any excess starts on artificial arcs through the root, at a penalty above the cost of any path.
A pivot sends flow round the cycle that an arc of negative reduced cost makes with the tree, and
swaps that arc for one that fills.

Invariant (Cunningham): every node can send some flow up the tree to the root. A pivot that sends
nothing then moves prices only one way, so no tree is repeated, however many costs tie.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.basis import Basis
    from cutwater.kernels.topologies.neighbours import NONE, Adjacency, unlimited
    from cutwater.kernels.topologies.shortlist import Shortlist, best_of_next_block

    STRETCHES_PER_NODE: int
    LEAST_BLOCK: int


class Simplex:
    def __init__(self, listed: Shortlist, nodes: int, steps: StepCounter) -> None:
        self.tree, self.listed, self.steps = Basis(nodes), listed, steps

    def plant(
        self, free: Adjacency, flows: Buffer, excess: Buffer, prices: Buffer, penalty: int
    ) -> int:
        """Build the first tree from the free arcs, which are neither empty nor saturated.

        ``free`` lists each free arc at both its ends. Each node with an excess or a deficit hangs
        from the root by an artificial arc. A component with no such node also hangs from the root,
        by a node that keeps its given price.
        """
        tree = self.tree
        with cython.nogil:
            for node in range(len(excess)):
                if excess[node] < 0:
                    tree.hang(node, tree.root, NONE, -excess[node], unlimited())
                    tree.prices[node] = penalty
                elif excess[node] > 0:
                    tree.hang(node, tree.root, NONE, unlimited(), excess[node])
            self.grow(free, flows, tree.after[tree.root], tree.root)
            for node in range(len(excess)):
                if not tree.nodes[node].size:
                    tree.hang(node, tree.root, NONE, unlimited(), 0)
                    tree.prices[node] = prices[node]
                    self.grow(free, flows, node, tree.after[node])
            node = tree.before[tree.root]
            while node != tree.root:
                tree.nodes[tree.nodes[node].parent].size += tree.nodes[node].size
                node = tree.before[node]
        return 0

    def grow(self, free: Adjacency, flows: Buffer, node: int, end: int) -> int:
        """Attach every node that free arcs connect to the thread from ``node`` up to ``end``."""
        while node != end:
            for place in range(free.first(node), free.end(node)):
                arc = free.head(node, place)
                is_tail, capacity = self.listed.heads[arc] == node, self.listed.capacities[arc]
                child = self.listed.tails[arc] if is_tail else self.listed.heads[arc]
                if not self.tree.nodes[child].size:
                    up = capacity - flows[arc] if is_tail else flows[arc]
                    cost = -self.listed.costs[arc] if is_tail else self.listed.costs[arc]
                    self.tree.hang(child, node, self.listed.length, up, capacity - up)
                    self.tree.prices[child] = self.tree.prices[node] + cost
                    self.listed.add(arc)
            self.steps.add(4 + free.end(node) - free.first(node))
            node = self.tree.after[node]
        return 0

    def take_in(self, arcs: Buffer, flows: Buffer) -> int:
        """Add ``arcs`` to the shortlist. They must include every arc that carries flow.

        A free arc that is outside the tree is pivoted on at once.
        """
        listed, prices = self.listed, self.tree.prices
        with cython.nogil:
            for index in range(len(arcs)):
                arc, flow = listed.length, flows[arcs[index]]
                listed.add(arcs[index])
                if flow and listed.length > arc:
                    entering, capacity = listed.arcs[arc], listed.capacity(arc)
                    reduced = entering.cost + prices[entering.tail] - prices[entering.head]
                    if flow == capacity or reduced > 0:
                        listed.turn(arc)
                        flow = capacity - flow
                    if flow:
                        self.pivot(arc, flow)
                self.steps.add(1)
        return 0

    def solve(self) -> int:
        listed, prices = self.listed, cython.address(self.tree.prices[0])
        arcs, cursor = cython.address(listed.arcs[0]), 0
        stretch = max(len(listed.tails) // (STRETCHES_PER_NODE * self.tree.root + 1), 1)
        with cython.nogil:
            while True:
                block = LEAST_BLOCK
                while 4 * block * block < listed.length:
                    block += 1
                while True:
                    arc = best_of_next_block(
                        arcs, listed.length, prices, block, cython.address(cursor), self.steps
                    )
                    if arc == NONE:
                        break
                    self.pivot(arc, 0)
                if not listed.add_best(prices, stretch, self.steps):
                    break
        return 0

    def pivot(self, arc: int, flow: int) -> int:
        """Send flow round the cycle that ``arc`` closes, and swap ``arc`` for an arc that fills.

        ``flow`` is what ``arc`` already carries. If several arcs fill, the one that leaves the tree
        is the last on the way round from the cycle's apex, which keeps the invariant.
        """
        nodes, entering = cython.address(self.tree.nodes[0]), self.listed.arcs[arc]
        tail, head, capacity = entering.tail, entering.head, self.listed.capacity(arc)
        amount, from_head, top, head_top, length = capacity - flow, capacity, NONE, NONE, 0
        one, other = tail, head
        while one != other:
            if nodes[one].size < nodes[other].size:
                top = one if nodes[one].down < amount else top
                amount, one = min(amount, nodes[one].down), nodes[one].parent
            else:
                head_top = other if nodes[other].up <= from_head else head_top
                from_head, other = min(from_head, nodes[other].up), nodes[other].parent
            length += 1
        apex, at_head = one, head_top != NONE and from_head <= amount
        top, amount = head_top if at_head else top, min(amount, from_head)
        if amount:
            send(nodes, tail, apex, -amount)
            send(nodes, head, apex, amount)
        if top == NONE:
            self.listed.turn(arc)
            return self.steps.add(4 * length)
        inner, outer = head if at_head else tail, tail if at_head else head
        leaving, size = self.tree.arc[top], nodes[top].size
        if leaving != NONE and (self.listed.arcs[leaving].tail == top) == at_head:
            self.listed.turn(leaving)
        reduced = entering.cost + self.tree.prices[tail] - self.tree.prices[head]
        self.tree.move_subtree(top, inner, outer, apex, reduced if at_head else -reduced)
        up = flow + amount if at_head else capacity - flow - amount
        self.tree.turn_path(top, inner, outer, arc, up, capacity - up)
        return self.steps.add(4 * length + 2 * size)

    def read(self, flows: Buffer, prices: Buffer, excess: Buffer) -> int:
        """Write the solution to ``flows`` and ``prices``. ``flows`` must start as zeros.

        ``excess`` must be as it was for ``plant``, and receives what is still on artificial arcs.
        """
        tree, listed = self.tree, self.listed
        with cython.nogil:
            for arc in range(listed.length):
                if listed.origin[arc] < 0:
                    flows[~listed.origin[arc]] = listed.capacity(arc)
            for node in range(len(prices)):
                prices[node], arc, branch = tree.prices[node], tree.arc[node], tree.nodes[node]
                if arc == NONE:
                    excess[node] = -branch.up if excess[node] < 0 else branch.down
                    continue
                flow = branch.down if listed.arcs[arc].tail == node else branch.up
                excess[node], origin = 0, listed.origin[arc]
                flows[max(origin, ~origin)] += flow if origin >= 0 else -flow
        return 0


def send(nodes: Buffer, node: int, apex: int, amount: int) -> None:
    """Send ``amount`` up the tree from ``node`` to ``apex``. A negative amount goes down."""
    while node != apex:
        nodes[node].up -= amount
        nodes[node].down += amount
        node = nodes[node].parent
