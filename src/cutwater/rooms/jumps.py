"""Which pillars one jump joins, and which are near enough to the rim to leave from."""

from __future__ import annotations

import math
from array import array
from functools import lru_cache

_RUN_BITS = 32


def half_widths(jump: tuple[int, int], metric: str, rows: int, cols: int) -> tuple[int, ...]:
    """For each number of rows that a jump can cross, the most columns that it can cross.

    ``jump`` is a ratio of integers.
    """
    over, under = jump
    whole = over // under
    downs = range(min(whole + 1, rows))
    if metric == "euclidean":
        widths = [math.isqrt(over**2 // under**2 - down**2) for down in downs]
    else:
        widths = [whole - down if metric == "manhattan" else whole for down in downs]
    return tuple(min(width, cols - 1) for width in widths)


def count_jumps(widths: tuple[int, ...]) -> int:
    return 2 * sum(2 * width + 1 for width in widths) - 2 * widths[0] - 2 if widths else 0


def list_jumps(widths: tuple[int, ...]) -> list[tuple[int, int]]:
    """Every (rows, columns) of a jump, longest first."""
    jumps = [
        (down, right)
        for down in range(1 - len(widths), len(widths))
        for right in range(-widths[abs(down)], widths[abs(down)] + 1)
        if down or right
    ]
    return sorted(jumps, key=lambda jump: -(jump[0] ** 2 + jump[1] ** 2))


@lru_cache(maxsize=4)
def flat_jumps(
    widths: tuple[int, ...], row_step: int, col_step: int
) -> tuple[array[int], array[int]]:
    """Return the jumps as offsets in the flat grid, and the same offsets packed into runs.

    Each run is two items: its first offset, and a bit mask of the offsets that it covers from
    there.
    """
    offsets = array("i", [down * row_step + right * col_step for down, right in list_jumps(widths)])
    runs = array("q")
    for offset in sorted(offsets):
        if not runs or offset - runs[-2] >= _RUN_BITS:
            runs.extend((offset, 0))
        runs[-1] |= 1 << offset - runs[-2]
    return offsets, runs


def rim(rows: int, cols: int, depth: int) -> bytes:
    """A byte for each cell, set within ``depth`` cells of the outside."""
    if 2 * depth >= min(rows, cols):
        return b"\1" * (rows * cols)
    band = b"\1" * (depth * cols)
    middle = b"\1" * depth + bytes(cols - 2 * depth) + b"\1" * depth
    return b"".join((band, middle * (rows - 2 * depth), band))
