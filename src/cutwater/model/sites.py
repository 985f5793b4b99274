"""``Sites``: the cells or the nodes that a cut, a labelling or a denoising is about."""

from __future__ import annotations

import math
from collections.abc import Mapping, Set
from dataclasses import dataclass, replace
from operator import add, length_hint
from typing import Any, NamedTuple

import numpy as np

from cutwater.errors import InputError, VerificationError, shown
from cutwater.exact.amounts import Amounts
from cutwater.geometry import Shape, cell_at
from cutwater.inputs.arrays import as_array, as_list
from cutwater.inputs.labels import Labels, index_of, labels_of
from cutwater.inputs.numbers import read_amounts
from cutwater.model.arcs import Arcs
from cutwater.model.grids import as_table, require_grid
from cutwater.model.nodes import Nodes, keyed_rows
from cutwater.results import Array, cached, frozen

# A region that fills this share of its box is quicker to solve as a lattice than as a network.
_FULL_ENOUGH = 0.2
GAP = "Give a number there, or leave that place out with region="


class Box(NamedTuple):
    """The smallest box that holds a region: where it starts, and which cells are ``inside``."""

    corner: Shape
    inside: Array


@dataclass(eq=False)
class Sites:
    """Maps between the user's cells and the solver's sites.

    The user has a grid of this ``shape``, or else the network ``arcs``, whose nodes count as a line
    of cells. With a region, the sites are only its ascending flat ``cells``. If there is a ``box``,
    they are all the cells of that instead. Messages add ``origin`` to a cell's coordinates.
    """

    shape: Shape
    labels: Labels | None = None
    arcs: Arcs | None = None
    cells: Array | None = None
    box: Box | None = None
    origin: Shape | None = None

    @classmethod
    def of_network(cls, arcs: Arcs, *values: object) -> Sites:
        """The nodes of a network. If their names are the numbers from 0, they go by number.

        Unless the user has counted the nodes, any further ``values`` are for nodes with no links.
        """
        count = arcs.nodes if arcs.is_counted else max(arcs.nodes, *map(length_hint, values))
        require_grid((count,), "the network")
        if arcs.names is not None:
            names = arcs.names.listed
            are_whole = names.dtype != object or all(
                type(name) is int or isinstance(name, np.integer) for name in names
            )
            if not (are_whole and ((names >= 0) & (names < count)).all()):
                return cls((arcs.nodes,), arcs=arcs)
            tails, heads = map(names.astype(np.int32).take, (arcs.tails, arcs.heads))
            arcs = replace(arcs, tails=tails, heads=heads, names=None)
        return cls((count,), arcs=arcs if count == arcs.nodes else replace(arcs, nodes=count))

    def within(self, region: Any, may_box: bool = False) -> Sites:
        """Keep only the cells of a region: a mask, a set of nodes, or None for all."""
        if region is None:
            return self
        is_list = np.iterable(region) and not (isinstance(region, Mapping) or labels_of(region))
        if self.arcs and (isinstance(region, Set) or (is_list and self.index.names)):
            nodes = self.index.numbers(list(as_list(region)), "in region, the node")
            return replace(self, cells=np.unique(nodes).astype(np.intp))
        marks = as_array(self.table(region, "region"), "region", "Pass region.filled(False)")
        if marks.dtype != bool:
            raise InputError(
                f"region must hold booleans, not {marks.dtype}: for a mask, pass region != 0"
                + ", and for a list of nodes, set(region)" * bool(self.arcs)
            )
        marks = np.broadcast_to(marks, self.shape)
        cells = np.flatnonzero(marks)
        return replace(self, cells=cells, box=_box_of(marks, len(cells)) if may_box else None)

    @cached
    def index(self) -> Nodes:
        return self.arcs.index if self.arcs else Nodes(math.prod(self.shape))

    @property
    def is_lattice(self) -> bool:
        """Whether the sites form a grid. If not, their links are listed."""
        return self.box is not None or (self.arcs is None and self.cells is None)

    @property
    def own_shape(self) -> Shape:
        """The shape of the solver's arrays."""
        if self.box:
            return self.box.inside.shape
        return self.shape if self.cells is None else self.cells.shape

    def name(self, site: int, shape: Shape | None = None) -> Any:
        """What the user calls a site. ``site`` is a flat index in an array of this ``shape``."""
        if self.is_lattice:
            cell = cell_at(shape or self.own_shape, site)
            cell = tuple(map(add, cell, self.box.corner)) if self.box else cell
        else:
            site = site if self.cells is None else self.cells[site]
            if self.arcs:
                return self.arcs.name(site)
            cell = cell_at(self.shape, site)
        return tuple(map(add, cell, self.origin)) if self.origin else cell

    def find(self, cells: Array) -> tuple[Any, Array]:
        """Return an index that picks the flat ``cells`` in the region, and the sites of those."""
        if self.cells is None:
            return slice(None), cells
        sites = np.searchsorted(self.cells, cells)
        found = np.flatnonzero(np.append(self.cells, -1)[sites] == cells)
        return found, np.flatnonzero(self.box.inside)[sites[found]] if self.box else sites[found]

    def table(self, given: object, what: str, has_rows: bool = False) -> Array:
        """Convert the user's values to an array that broadcasts to the shape. No number is read.

        With ``has_rows``, each cell has a row of numbers, along one more axis.
        """
        if (table := self.by_key(given, what, ..., has_rows)) is None:
            if np.iterable(given):
                self.index.require_ordered(what)
            table = as_table(given, what)
        lengths, shape = table.shape[: table.ndim - has_rows], self.shape
        if self.arcs and lengths != shape and (lengths or has_rows):
            raise InputError(
                f"{what} has shape {table.shape}, but there are {shape[0]} nodes: give "
                f"{'a row of numbers' if has_rows else 'one entry'} for each node"
            )
        if lengths == shape:
            return table
        if len(lengths) > len(shape) or any(
            length not in (1, whole)
            for length, whole in zip(lengths[::-1], shape[::-1], strict=False)
        ):
            raise InputError(f"{what} has shape {table.shape}: give an array of shape {shape}")
        return table

    def by_key(self, given: object, what: str, where: Any, has_rows: bool = False) -> Array | None:
        """Put values that are given by node into an array, or return None if they have no keys.

        Only the nodes of the region that the index ``where`` picks need a value.
        """
        if not self.arcs:
            return None
        index = self.index
        pairs = keyed_rows(given, what, bool(index.names)) if has_rows else index.keyed(given, what)
        if not pairs:
            return None
        nodes = index.places(pairs[0], what, index_of(given) is not None, False)
        lacks = np.zeros(index.count, bool)
        lacks[where], lacks[nodes] = True, False
        if (lacks := self._own(lacks)).any():
            node = shown(self.name(int(lacks.argmax())))
            raise InputError(f"{what} has no entry for node {node}: add one")
        values = as_array(pairs[1], what)
        if values.ndim > 1 and not has_rows:
            raise InputError(f"{what} has a list for each node: give one number for each")
        table = np.zeros((index.count, *values.shape[1:]), values.dtype)
        table[nodes] = values
        return table

    def unmasked(self, table: Array, what: str, gap: str = GAP, unread: Any = None) -> Array:
        """Drop the mask of a masked array, which may hide only entries that are never read."""
        if hasattr(table, "mask") and not self._own(np.ma.getmaskarray(table), 0, unread).any():
            table = np.asarray(table)
        return as_array(table, what, gap)

    def picked(self, table: Array, what: str) -> Array:
        """The sites' part of a table."""
        return self._own(self.unmasked(table, what))

    def read(
        self, table: Array, what: str, fill: int = 0, gap: str = GAP, unread: Any = None
    ) -> Amounts:
        """Read the sites' numbers. The rest of a box, and sites marked ``unread``, get ``fill``."""
        table = self.unmasked(table, what, gap, unread)
        if not table.ndim and not (fill and self.box):  # Read one number only once.
            return read_amounts(table.reshape(1), what, lambda _: what).arranged(self._own)
        own = self._own(table, fill, unread)
        return read_amounts(
            own, what, lambda at: f"{what} at {shown(self.name(at, own.shape))}", gap
        )

    def _own(self, table: Array, fill: int = 0, unread: Array | None = None) -> Array:
        """Pick the sites from a table. In a whole grid, broadcast axes shrink to length 1."""
        shape, row = self.shape, table.shape[len(self.shape) :]
        own = table if table.shape == shape + row else np.broadcast_to(table, shape + row)
        if self.box:
            corner, inside = self.box
            own = own[tuple(map(slice, corner, map(add, corner, inside.shape)))]
            own = np.where(inside, own, np.array(fill, own.dtype))
        elif self.cells is not None and own.flags.c_contiguous:
            own = own.reshape(math.prod(shape), *row).take(self.cells, axis=0)
        elif self.cells is not None:
            own = own[np.unravel_index(self.cells, shape)]
        elif self.arcs or row:
            own = np.ascontiguousarray(own)
        else:
            table = table.reshape((1,) * (len(shape) - table.ndim) + table.shape)
            own = table[tuple(slice(None if stride else 1) for stride in table.strides)]
        return own if unread is None else np.where(unread, np.array(fill, own.dtype), own)

    def whole(self, flat: Array, outside: Any = 0) -> Array:
        """Put the sites' values in the user's shape. The other cells get ``outside``."""
        if self.cells is None:
            return flat.reshape(self.shape)
        whole = np.zeros(self.shape, flat.dtype)
        if outside:  # Zeros that are never written take no memory.
            whole[...] = outside
        whole.reshape(-1)[self.cells] = flat[self.box.inside.ravel()] if self.box else flat
        return whole

    def handed(self, flat: Array, outside: Any) -> Any:
        """Values for the sites as a result shows them: a read-only array, or a dict by name."""
        whole, names = self.whole(flat, outside), self.index.keys()
        return frozen(whole) if names is None else dict(zip(names, whole.tolist(), strict=True))

    def taken_back(self, handed: Any, kind: str, outside: Any, what: str) -> Array:
        """Convert a result of this dtype ``kind`` back to values for the sites, for checking."""
        names = self.index.keys() if isinstance(handed, Mapping) else None
        whole = np.asarray(handed if names is None else [*map(handed.get, names)])
        if whole.shape != self.shape or (whole.size and whole.dtype.kind != kind):
            raise VerificationError(f"{what} has the wrong type, or not the shape {self.shape}")
        flat = np.broadcast_to(self._own(whole), self.own_shape).ravel()
        if not np.array_equal(self.whole(flat, outside), whole, equal_nan=kind == "f"):
            raise VerificationError(f"{what} is not {outside} everywhere outside the region")
        return flat

    def __str__(self) -> str:
        size = "x".join(map(str, self.shape))
        return f"a network of {size} nodes" if self.arcs else f"a grid of {size}"


def _box_of(inside: Array, count: int) -> Box | None:
    """The box of a region of ``count`` cells, or None if the region fills too little of it."""
    corner = []
    for axis in range(inside.ndim):
        used = np.flatnonzero(inside.any(axis=(*range(axis), *range(axis + 1, inside.ndim))))
        corner.append(int(used[0]) if len(used) else 0)
        inside = inside[(slice(None),) * axis + (slice(corner[-1], used.max(initial=-1) + 1),)]
    return Box(tuple(corner), inside.copy()) if count > _FULL_ENOUGH * inside.size else None
