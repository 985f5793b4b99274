"""The cells of a grid with the offsets between them, and the faces of a mesh."""

import math
from typing import NamedTuple

import numpy as np

from cutwater.results import Array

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


class Faces(NamedTuple):
    """The vertex at each corner, face after face, and the number of corners of each face."""

    corners: Array
    sizes: Array

    def following(self) -> Array:
        """For each corner, the vertex at the next corner round its face."""
        following, ends = np.roll(self.corners, -1), self.sizes.cumsum()
        following[ends - 1] = self.corners[ends - self.sizes]
        return following

    def edges(self) -> tuple[Array, Array]:
        """The lower and the higher vertex of each edge, sorted, with no repeats and no loops."""
        bits = int(self.corners.max(initial=0)).bit_length()
        key_type = np.uint32 if bits <= 16 else np.uint64  # Short keys sort twice as fast.
        ones, others = self.corners.astype(key_type), self.following().astype(key_type)
        keys = (np.minimum(ones, others) << bits | np.maximum(ones, others))[ones != others]
        keys.sort()
        keys = np.append(keys[:1], keys[1:].compress(keys[1:] != keys[:-1]))
        return (keys >> bits).astype(np.int32), (keys & (2**bits - 1)).astype(np.int32)
