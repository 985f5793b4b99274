"""The links of a grid, and the lattice that holds them.

A link joins every pair of cells at one offset. A cut pays the link's price for each such pair that
it separates.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from cutwater.exact.amounts import Amounts
from cutwater.geometry import Shape, cell_at, flat_offset, windows
from cutwater.kernels.topologies.lattice import Lattice
from cutwater.results import Array

# A lattice is filled in slabs of about this many cells, which keeps the temporary arrays small.
# Filling it at once would raise the peak memory of a cut by up to a fifth.
_CELLS_AT_ONCE = 1 << 14


class Link(NamedTuple):
    """The prices between each cell and the later cell at ``offset`` from it.

    The offset is shorter than the grid on every axis. The prices broadcast to the cells that have
    such a neighbour.
    """

    offset: Shape
    forward: Amounts
    backward: Amounts


class Links(NamedTuple):
    """The shape of a grid and its links, which are sorted by flat offset.

    If this grid is a box within the user's grid, ``corner`` is the position of the box's first
    cell.
    """

    shape: Shape
    links: list[Link]
    corner: Shape | int = 0

    def name(self, cell: int) -> Shape:
        """The coordinates of a flat cell in the user's grid, for messages."""
        return tuple(np.add(cell_at(self.shape, cell), self.corner).tolist())

    @property
    def cells(self) -> int:
        return math.prod(self.shape)

    def prices(self) -> list[Amounts]:
        """Each link's table of prices forward, and then its table backward."""
        return [table for link in self.links for table in (link.forward, link.backward)]

    def are_finite(self) -> bool:
        return all(prices.infinite is None for prices in self.prices())

    def steps(self) -> list[int]:
        """The flat offset of each link."""
        return [flat_offset(self.shape, link.offset) for link in self.links]

    def lattice(self, ceiling: int, units_of: Callable[[Amounts], Array]) -> Lattice:
        """Fill a lattice with the prices. Link ``k`` goes forward by arc ``degree / 2 + k``."""
        steps = self.steps() or [1]
        lattice = lattice_of_steps(self.cells, steps, ceiling)
        residuals, count = self.residuals(lattice), len(steps)
        for index, rows in self._slabs():
            offset, forward, backward = self.links[index]
            here, there = (residuals[window][rows] for window in windows(self.shape, offset))
            units = here[..., count + index] = units_of(_slab(forward, rows))
            if backward is not forward:
                units = units_of(_slab(backward, rows))
            there[..., count - 1 - index] = units
        return lattice

    def residuals(self, lattice: Lattice) -> Array:
        """A view of the residuals, with the axes of the grid and then one for the arcs."""
        table: Array = lattice.table()[lattice.margin : -lattice.margin]
        return table.reshape(*self.shape, table.shape[1])

    def prices_at(self, index: int, cells: Array, is_forward: bool) -> Amounts:
        """The prices of link ``index`` at these flat cells, which must all pass ``starts``."""
        offset, forward, backward = self.links[index]
        places = np.unravel_index(cells, self.shape)
        within = (place - max(-step, 0) for place, step in zip(places, offset, strict=True))
        return picked(forward if is_forward else backward, tuple(within))

    def starts(self, index: int, cells: Array) -> Array:
        """Keep the flat cells that have a neighbour by link ``index``. Drop negative indices."""
        cells = cells[cells >= 0]
        places, (here, _) = (
            np.unravel_index(cells, self.shape),
            windows(self.shape, self.links[index].offset),
        )
        inside = [(p >= part.start) & (p < part.stop) for p, part in zip(places, here, strict=True)]
        some: Array = cells[np.all(inside, axis=0)]
        return some

    def _slabs(self) -> Iterator[tuple[int, slice]]:
        rows = max(_CELLS_AT_ONCE // max(math.prod(self.shape[1:]), 1), 1)
        for top in range(0, self.shape[0], rows):
            for index in range(len(self.links)):
                yield index, slice(top, top + rows)


def lattice_of_steps(cells: int, steps: list[int], ceiling: int) -> Lattice:
    """An empty lattice with these ascending flat offsets, and their opposites before them."""
    return Lattice(cells, np.array([-step for step in steps[::-1]] + steps, np.int32), ceiling)


def picked(prices: Amounts, places: tuple[Array, ...]) -> Amounts:
    """Index ``prices`` by grid coordinates, broadcasting along any axis of length 1."""
    lengths = prices.values.shape
    return prices[tuple(p * (length > 1) for p, length in zip(places, lengths, strict=True))]


def _slab(prices: Amounts, rows: slice) -> Amounts:
    return prices if len(prices.values) == 1 else prices[rows]
