"""Reads only the part of a grid that lies in a region. What lies outside may be anything."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from cutwater.engine.flow.links import Link
from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts
from cutwater.inputs.arrays import as_array
from cutwater.inputs.grids import (
    forbid_infinite_gain,
    forbid_negative_link,
    link_tables,
    turned_forward,
)
from cutwater.inputs.numbers import read_amounts
from cutwater.proofs.grid import Shape, cell_at, fits, flat_offset, windows
from cutwater.results import Array


class Pairs(NamedTuple):
    """Links between listed nodes. ``forward`` is paid where the one is in and the other is out.

    With no ``backward``, the other way is free.
    """

    ones: Array
    others: Array
    forward: Amounts
    backward: Amounts | None


class Region(NamedTuple):
    """The ascending flat ``cells`` of a grid that are to be cut."""

    shape: Shape
    cells: Array

    @classmethod
    def of(cls, given: object, shape: Shape) -> Region:
        marks = as_array(given, "region")
        if marks.dtype != bool:
            raise InputError(f"region must hold booleans, not {marks.dtype}: pass region != 0")
        return cls(shape, np.flatnonzero(np.broadcast_to(marks, shape)))

    def name(self, node: int) -> Shape:
        return cell_at(self.shape, self.cells[node])

    def marks(self, picked: Array | slice = slice(None)) -> Array:
        marks = np.zeros(self.shape, bool)
        marks.reshape(-1)[self.cells[picked]] = True
        return marks

    def nodes_of(self, cells: Array) -> tuple[Array, Array]:
        """Which of these flat cells are in the region, and their places in it."""
        places = np.searchsorted(self.cells, cells)
        found = np.flatnonzero(np.append(self.cells, -1)[places] == cells)
        return found, places[found]

    def read_costs(self, table: Array, what: str) -> Amounts:
        costs = _read_at(table, self.shape, self.cells, what, self.name)
        forbid_infinite_gain(costs, what, self.name)
        return costs

    def read_links(self, links: dict[Shape, object]) -> dict[Shape, Pairs]:
        """By offsets that lead to later cells."""
        axes, found = np.unravel_index(self.cells, self.shape), {}
        for offset, prices in links.items():
            tables, what = link_tables(prices, self.shape, offset), f"the link by {offset}"
            if not fits(self.shape, offset):
                continue
            here = windows(self.shape, offset)[0]
            ones, others = self.nodes_of(self.cells + flat_offset(self.shape, offset))
            for axis, part, step in zip(axes, here, offset, strict=True):
                if step:
                    is_inside = (axis[ones] >= part.start) & (axis[ones] < part.stop)
                    ones, others = ones[is_inside], others[is_inside]
            inside = tuple(part.stop - part.start for part in here)
            places = np.ravel_multi_index(
                [a[ones] - p.start for a, p in zip(axes, here, strict=True)], inside
            )
            name = partial(_name_of, self, ones)
            sides = [_read_at(table, inside, places, what, name) for table in tables]
            for side in sides:
                forbid_negative_link(side, what, name)
            ways = (ones.astype(np.int32), sides[0]), (others.astype(np.int32), sides[-1])
            offset, (ones, forward), (others, backward) = turned_forward(self.shape, offset, *ways)
            found[offset] = Pairs(ones, others, forward, backward)
        return found

    def spread(self, amounts: Amounts, nodes: Array | slice = slice(None)) -> Amounts:
        """A table of the whole grid, with these amounts at these nodes and 0 elsewhere."""

        def table_of(items: Array) -> Array:
            table = np.zeros(math.prod(self.shape), items.dtype)
            table[self.cells[nodes]] = items
            return table.reshape(self.shape)

        return amounts.arranged(table_of)

    def spread_links(self, links: dict[Shape, Pairs]) -> list[Link]:
        listed = []
        for offset, (ones, _, forward, backward) in links.items():
            here = windows(self.shape, offset)[0]
            table = other = self.spread(forward, ones)[here]
            if backward is not None and backward is not forward:
                other = self.spread(backward, ones)[here]
            listed.append(Link(offset, table, other))
        return listed


def _name_of(region: Region, nodes: Array, index: int) -> Shape:
    return region.name(nodes[index])


def _read_at(
    table: Array, shape: Shape, places: Array, what: str, name: Callable[[int], object]
) -> Amounts:
    """The numbers at these flat places of a table that broadcasts to the shape."""
    if table.size == 1:
        return read_amounts(table.reshape(1), what, lambda _: what).repeat(len(places))
    whole = np.broadcast_to(table, shape)
    picked = (
        whole.take(places) if whole.flags.c_contiguous else whole[np.unravel_index(places, shape)]
    )
    return read_amounts(picked, what, lambda index: f"{what} at {name(index)}")
