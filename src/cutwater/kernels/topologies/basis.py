"""The spanning tree of the network simplex method, under an artificial root.

``after`` and ``before`` link the nodes in preorder, in a ring called the thread. So a subtree is
its top node and the next ``size - 1`` nodes. Every tree arc has a reduced cost of zero.
``arc[node]`` is the arc to the node's parent, or NONE for an artificial arc to the root.
"""

from __future__ import annotations

import cython

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.arena import Arena
    from cutwater.kernels.support.buffers import Buffer

    Branch: Any
    memset: Callable[[Buffer, int, int], None]
    resize: Callable[[Buffer, int, int, int], None]  # Changes subtree sizes up to the apex.


class Basis:
    def __init__(self, nodes: int) -> None:
        self.arena = Arena.__new__(Arena)
        self.restart(nodes)

    def restart(self, nodes: int) -> int:
        """Leave only the root in the tree, and make room for so many other nodes."""
        count = cython.cast(cython.Py_ssize_t, nodes) + 1
        size = count * (cython.sizeof(Branch) + 8 + 3 * 4)
        self.arena.rewind()
        self.nodes: Buffer = cython.cast("Branch*", self.arena.take(size))
        memset(self.nodes, 0, size)
        self.prices: Buffer = cython.cast("int64_t*", self.nodes + count)
        self.arc: Buffer = cython.cast("int32_t*", self.prices + count)
        self.after, self.before, self.root = self.arc + count, self.arc + 2 * count, nodes
        self.nodes[self.root].size = 1
        self.link(nodes, nodes)
        return 0

    def hang(self, node: int, parent: int, arc: int, up: int, down: int) -> None:
        """Add ``node`` as a leaf of ``parent``. The caller must update the ancestors' sizes."""
        self.nodes[node].parent, self.nodes[node].size, self.arc[node] = parent, 1, arc
        self.nodes[node].up, self.nodes[node].down = up, down
        self.link(node, self.after[parent])
        self.link(parent, node)

    def link(self, one: int, other: int) -> None:
        self.after[one], self.before[other] = other, one

    def shift_prices(self, first: int, count: int, change: int) -> int:
        """Add ``change`` to the prices of ``count`` nodes along the thread, from ``first`` on.

        Returns the next node on the thread.
        """
        after, prices = self.after, self.prices
        for _ in range(count):
            prices[first] += change
            first = after[first]
        return first

    def move_subtree(self, top: int, inner: int, outer: int, apex: int, change: int) -> None:
        """Rethread the subtree of ``top`` so that ``inner`` is its top, as a child of ``outer``.

        Also adds ``change`` to every price in the subtree, and corrects the sizes up to ``apex``,
        where the old and the new paths meet. ``turn_path`` then updates the parents.

        The new thread starts with the subtree of ``inner``. Each ancestor up to ``top`` then adds
        the two runs of its subtree that lie before and after the part already moved. The walk that
        shifts the prices also finds where those runs end.
        """
        nodes = self.nodes
        resize(nodes, nodes[top].parent, apex, -nodes[top].size)
        resize(nodes, outer, apex, nodes[top].size)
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
        """Make ``node`` a child of ``parent``, and reverse the path from ``node`` up to ``top``."""
        size, turned = self.nodes[top].size, 0
        while True:
            old, old_arc = self.nodes[node], self.arc[node]
            self.nodes[node].parent, self.nodes[node].size = parent, size - turned
            self.nodes[node].up, self.nodes[node].down, self.arc[node] = up, down, arc
            if node == top:
                return
            node, parent, arc, turned = old.parent, node, old_arc, old.size
            up, down = old.down, old.up
