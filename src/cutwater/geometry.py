"""The cells of a grid, and the offsets between them."""

import math

import numpy as np

Shape = tuple[int, ...]
Window = tuple[slice, ...]


def windows(shape: Shape, offset: Shape) -> tuple[Window, Window]:
    """Return two slices of a grid: the cells with a neighbour at ``offset``, and the neighbours.

    The offset must be shorter than the grid on every axis: see ``fits``.
    """
    steps = list(zip(shape, offset, strict=True))
    return (
        tuple(slice(max(-step, 0), length - max(step, 0)) for length, step in steps),
        tuple(slice(max(step, 0), length + min(step, 0)) for length, step in steps),
    )


def fits(shape: Shape, offset: Shape) -> bool:
    return all(abs(step) < length for length, step in zip(shape, offset, strict=True))


def flat_offset(shape: Shape, offset: Shape) -> int:
    return sum(step * math.prod(shape[axis + 1 :]) for axis, step in enumerate(offset))


def cell_at(shape: Shape, index: int) -> Shape:
    return tuple(map(int, np.unravel_index(index, shape)))
