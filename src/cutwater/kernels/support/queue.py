"""A first-in, first-out queue of nodes, which holds each at most once."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from collections.abc import Callable


class Queue:
    """``peek(ahead)`` is the node that many places from the front."""

    if not cython.compiled:
        put: Callable[[int], None]
        take: Callable[[], int]
        clear: Callable[[], None]
        peek: Callable[[int], int]

    def __init__(self, nodes: int) -> None:
        self.ring, self.holds = zero_int32s(nodes + 1), zero_bytes(nodes)
        self.front = self.back = self.length = 0
