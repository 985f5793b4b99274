"""A first-in, first-out queue of nodes, which holds each at most once."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes

if not cython.compiled:
    from collections.abc import Callable


class Queue:
    """A ring buffer of nodes. ``put`` ignores a node that is already in the queue.

    ``peek(ahead)`` returns the node that is ``ahead`` places behind the front.
    """

    if not cython.compiled:
        put: Callable[[int], None]
        take: Callable[[], int]
        clear: Callable[[], None]
        peek: Callable[[int], int]

    def __init__(self, nodes: int, is_sparse: bool = False) -> None:
        self.ring = zero_bytes(4 * (nodes + 1), is_sparse).cast("i")
        self.holds = zero_bytes(nodes, is_sparse)
        self.front = self.back = self.length = 0
