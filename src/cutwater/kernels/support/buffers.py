"""Allocates zeroed working memory without NumPy, whose import takes longer than most solves."""

from __future__ import annotations

from contextlib import suppress

import cython

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    # Anything with the buffer protocol; each .pxd gives the element type.
    Buffer: TypeAlias = Any
    AHEAD: int
    prefetch: Callable[[object], None]

HUGE_PAGE = 2 << 20
SMALL_PAGES = 1 << 16


def zero_bytes(size: int, is_sparse: bool = False) -> Buffer:
    """Allocate ``size`` bytes, all zero.

    Set ``is_sparse`` if only a few parts will be touched. The buffer then asks for no huge pages,
    so the untouched parts take no memory.
    """
    if size < (SMALL_PAGES if is_sparse else HUGE_PAGE // 2):
        return memoryview(bytearray(size))
    import mmap

    # Mapped pages cost nothing until touched, and huge ones save 511 of 512 page faults.
    try:
        pages = mmap.mmap(
            -1, (size + HUGE_PAGE - 1) // HUGE_PAGE * HUGE_PAGE, access=mmap.ACCESS_COPY
        )
    except OSError as error:
        raise MemoryError(f"cannot allocate {size:,} bytes") from error
    if is_sparse:
        return memoryview(pages)[:size]
    with suppress(AttributeError, OSError):  # Only Linux has huge pages to offer.
        pages.madvise(mmap.MADV_HUGEPAGE, 0, (size + HUGE_PAGE // 2) // HUGE_PAGE * HUGE_PAGE)
    return memoryview(pages)[:size]


def sparse_bytes(size: int) -> Buffer:
    return zero_bytes(size, True)


def zero_int32s(count: int) -> Buffer:
    return zero_bytes(4 * count).cast("i")


def zero_uint32s(count: int) -> Buffer:
    return zero_bytes(4 * count).cast("I")


def zero_int64s(count: int) -> Buffer:
    return zero_bytes(8 * count).cast("q")


def zero_doubles(count: int) -> Buffer:
    return zero_bytes(8 * count).cast("d")
