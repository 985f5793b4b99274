"""Lays out a block model for the engine. Each block requires the blocks at some offsets."""

from __future__ import annotations

import math

import numpy as np

from cutwater.engine.flow.problem import Cells
from cutwater.geometry import Shape, fits, flat_offset
from cutwater.kernels.topologies.neighbours import LEFT
from cutwater.limits import MAX_JUMPS, MAX_PADDED_CELLS, require_at_most
from cutwater.results import Array


class Blocks:
    """The layout of a block model as a flat array.

    Every axis but the first is padded with absent cells, so that no offset wraps into another row.
    """

    def __init__(self, shape: Shape, offsets: list[Shape]) -> None:
        self.shape, self.offsets, self.needed = shape, offsets, needed_offsets(shape, offsets)
        require_at_most(math.prod(shape) * len(self.needed), MAX_JUMPS, "cells times offsets")
        reach = np.abs(np.reshape(self.needed, (-1, len(shape)))).max(axis=0, initial=0)
        self.padded = (shape[0], *np.add(shape, reach).astype(int).tolist()[1:])
        self.size = math.prod(self.padded) + 1  # The last cell stands for any beyond the array.
        require_at_most(self.size, MAX_PADDED_CELLS, "cells once a border of one offset is added")

    def topology(self) -> Cells:
        steps = sorted(flat_offset(self.padded, offset) for offset in self.needed)
        return Cells(np.array(steps, np.int32), self.spread(np.array(LEFT, np.uint8)), LEFT)

    def spread(self, values: Array) -> Array:
        padded = np.zeros(self.size, values.dtype)
        self.own(padded)[...] = values
        return padded

    def own(self, padded: Array) -> Array:
        """Return a view of a padded array without its padding."""
        return padded[:-1].reshape(self.padded)[tuple(map(slice, self.shape))]

    def flat_cells(self, cells: Array) -> Array:
        """Convert indices into the padded array to indices into the flattened model."""
        if not len(cells):
            return cells
        return np.ravel_multi_index(np.unravel_index(cells, self.padded), self.shape)


def needed_offsets(shape: Shape, offsets: list[Shape]) -> list[Shape]:
    """Drop the offsets that never land in the grid, and those that are the sum of two others.

    A sum is dropped only if the cell after its first step lies in the box between its two ends.
    That cell is then in the grid whenever both ends are, even at the grid's edge.
    """
    given = {offset for offset in offsets if any(offset) and fits(shape, offset)}
    kept: list[Shape] = []
    table = np.empty((len(given), len(shape)), np.int64)
    for offset in sorted(given, key=lambda offset: (sum(map(abs, offset)), offset)):
        firsts = table[: len(kept)]
        seconds = np.subtract(offset, firsts)
        within = seconds[(firsts * seconds >= 0).all(axis=1)]
        if given.isdisjoint(map(tuple, within.tolist())):
            table[len(kept)] = offset
            kept.append(offset)
    return kept
