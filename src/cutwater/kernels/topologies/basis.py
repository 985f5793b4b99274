"""The spanning tree of the network simplex method, under an artificial root.

``after`` and ``before`` thread the nodes in preorder, so a subtree is its top and the next
``size - 1`` nodes. Every tree arc has a reduced cost of zero. The ``arc`` to the root is NONE.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s, zero_int64s

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer

    resize: Callable[[Buffer, int, int, int], None]  # Each subtree on the way up to the apex.

BRANCH = np.dtype([("parent", np.int32), ("size", np.int32), ("up", np.int64), ("down", np.int64)])


class Basis:
    def __init__(self, nodes: int) -> None:
        self.nodes: Buffer = np.frombuffer(zero_bytes((nodes + 1) * BRANCH.itemsize), BRANCH)
        self.arc, self.prices = zero_int32s(nodes + 1), zero_int64s(nodes + 1)
        self.after, self.before = zero_int32s(nodes + 1), zero_int32s(nodes + 1)
        self.root = nodes
        self.nodes[self.root].size = 1
        self.link(nodes, nodes)

    def hang(self, node: int, parent: int, arc: int, up: int, down: int) -> None:
        """Add a leaf. The sizes above it are left to the caller."""
        self.nodes[node].parent, self.nodes[node].size, self.arc[node] = parent, 1, arc
        self.nodes[node].up, self.nodes[node].down = up, down
        self.link(node, self.after[parent])
        self.link(parent, node)

    def link(self, one: int, other: int) -> None:
        self.after[one], self.before[other] = other, one

    def shift_prices(self, first: int, count: int, change: int) -> int:
        """Of so many nodes along the thread. Returns the one after them."""
        after, prices = cython.address(self.after[0]), cython.address(self.prices[0])
        for _ in range(count):
            prices[first] += change
            first = after[first]
        return first

    def move_subtree(self, top: int, inner: int, outer: int, change: int) -> None:
        """Thread the subtree of ``top`` anew, from ``inner`` and below ``outer``.

        Each node on the way up from ``inner`` brings what it has before and after the last one's
        subtree. Shifting the prices passes all of those, and so finds where they end.
        """
        node, ahead = inner, self.before[inner]
        behind = self.shift_prices(inner, self.nodes[inner].size, change)
        last = self.before[behind]
        while node != top:
            count, node = self.nodes[node].size, self.nodes[node].parent
            one = node
            while one != ahead:
                self.prices[one] += change
                one, count = self.after[one], count + 1
            self.prices[ahead] += change
            earlier = self.before[node]
            self.link(last, node)
            last, ahead, count = ahead, earlier, self.nodes[node].size - count - 1
            if count:
                self.link(last, behind)
                behind = self.shift_prices(behind, count, change)
                last = self.before[behind]
        self.link(ahead, behind)
        self.link(last, self.after[outer])
        self.link(outer, inner)

    def turn_path(self, top: int, node: int, parent: int, arc: int, up: int, down: int) -> None:
        """Hang ``node`` from a new parent, and those above it, as far as ``top``, from it."""
        size, turned = self.nodes[top].size, 0
        while True:
            old, old_arc = self.nodes[node], self.arc[node]
            self.nodes[node].parent, self.nodes[node].size = parent, size - turned
            self.nodes[node].up, self.nodes[node].down, self.arc[node] = up, down, arc
            if node == top:
                return
            node, parent, arc, turned = old.parent, node, old_arc, old.size
            up, down = old.down, old.up
