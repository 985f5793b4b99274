"""Working memory for kernels that use raw pointers, handed out in pieces and freed all at once."""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer

    CHUNK: int
    PyBytes_FromStringAndSize: Callable[[object, int], bytes]
    address_of: Callable[[Buffer], Buffer]


class Arena:
    """``take(size)`` returns ``size`` bytes, which are not cleared.

    ``rewind()`` takes all the pieces back, so that the next problem can use the same memory.
    """

    if not cython.compiled:
        take: Callable[[int], Buffer]
        rewind: Callable[[], int]
        chunks: object
        used: int
        spilled: int

    def grow(self, size: int) -> int:
        """Start a new chunk. The old ones stay alive, as their pieces are still in use."""
        with cython.gil:
            chunk = (
                zero_bytes(size) if size > CHUNK else PyBytes_FromStringAndSize(cython.NULL, CHUNK)
            )
            self.chunks, self.spilled = (chunk, self.chunks), self.spilled + self.used
            self.start, self.size, self.used = address_of(chunk), max(size, CHUNK), 0
        return 0

    def merge(self) -> int:
        """Replace the chunks with one that holds them all, as only the last chunk is reused."""
        size = 2 * (self.spilled + self.used)
        with cython.gil:
            self.chunks, self.size, self.used, self.spilled = None, 0, 0, 0
        return self.grow(size)
