"""A binary heap of nodes, with the least key first."""

from __future__ import annotations

import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

ENTRY = np.dtype([("key", np.int64), ("node", np.int32)], align=True)


class Heap:
    """A heap in which a node's key can be lowered.

    ``place[node]`` is the node's index in ``entries``, from 1, or 0 if the node is not in the heap.
    """

    def __init__(self, nodes: int) -> None:
        self.entries = np.frombuffer(zero_bytes((nodes + 2) * ENTRY.itemsize), ENTRY)
        self.place, self.length = zero_int32s(nodes), 0

    def lower(self, node: int, key: int) -> None:
        """Insert the node, or lower its key. The new key must not be higher than the old key."""
        at = self.place[node]
        if not at:
            self.length = at = self.length + 1
        while at > 1 and self.entries[at >> 1].key > key:
            above = at >> 1
            self.entries[at] = self.entries[above]
            self.place[self.entries[at].node] = at
            at = above
        self.entries[at].key, self.entries[at].node, self.place[node] = key, node, at

    def take(self) -> int:
        node: int = self.entries[1].node
        last, at = self.entries[self.length], 1
        self.length -= 1
        while 2 * at <= self.length:
            below = 2 * at + (self.entries[2 * at + 1].key < self.entries[2 * at].key)
            if self.entries[below].key >= last.key:
                break
            self.entries[at] = self.entries[below]
            self.place[self.entries[at].node] = at
            at = below
        self.entries[at], self.place[last.node] = last, at
        self.place[node] = 0
        return node
