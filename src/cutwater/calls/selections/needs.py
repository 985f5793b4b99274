"""What the nodes of a closure require: other nodes by arcs, or a grid's cells by offsets."""

from __future__ import annotations

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np

from cutwater.calls.selections.blocks import Blocks
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.listing import listed, only
from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts
from cutwater.geometry import cell_at
from cutwater.inputs.arrays import as_array
from cutwater.inputs.headings import NEEDING, REQUIRED
from cutwater.inputs.labels import index_of
from cutwater.inputs.node_numbers import read_arcs
from cutwater.inputs.numbers import read_amounts
from cutwater.inputs.offsets import read_offsets
from cutwater.inputs.tables import read_pairs
from cutwater.model.edges import read_ends
from cutwater.model.graphs import is_graph, read_node_weights, read_structure
from cutwater.model.grids import broadcast_shape, require_given_shape, require_grid
from cutwater.model.names import number_names
from cutwater.model.nodes import Nodes, keyed
from cutwater.proofs.grid import check_grid_moves, check_grid_needs
from cutwater.proofs.handed import claimed_marks
from cutwater.proofs.selection import check_needs
from cutwater.results import Array, frozen


def read_needs(
    tails: object, heads: object, requires: object, offsets: object, **amounts: object
) -> Needs:
    """Read the requirements, and find the nodes from the ``amounts`` that are given for them."""
    what = " and ".join(amounts)
    ways = [tails is not None or heads is not None, requires is not None, offsets is not None]
    if sum(ways) != 1 or (tails is None) != (heads is None):
        raise InputError(
            "give the requirements in just one way: either tails and heads, or a table as "
            f"requires=..., or offsets=[...] for a grid of {what}"
        )
    if requires is not None:
        tails, heads = _read_requires(requires)
    by_key = {name: keyed(numbers, name) for name, numbers in amounts.items() if offsets is None}
    listed = {
        name: one for name, one in amounts.items() if not by_key.get(name) and np.iterable(one)
    }
    for name, pairs in by_key.items() if not listed else ():
        if pairs and (requires is not None or _are_names(amounts[name], pairs[0])):
            nodes = Nodes.keys_of(amounts[name], name)
            columns = read_ends(tails, heads) if requires is None else [tails, heads]
            ends, names = number_names(columns)
            return ByArcs(nodes, *nodes.numbers_of(names, name)[ends])
    tables = {name: as_array(numbers, name) for name, numbers in (listed or amounts).items()}
    shape = broadcast_shape(**tables)
    require_given_shape(shape, [*tables.values()], what)
    if offsets is not None:
        require_grid(shape, what)
        return ByOffsets(shape, read_offsets(offsets, shape, "offsets"))
    if len(shape) != 1:
        raise InputError(
            f"with tails and heads, {what} must be flat, but its shape is {shape}. "
            "For a grid, pass offsets=... by name"
        )
    return ByArcs(Nodes(shape[0]), *read_arcs(tails, heads, shape[0])[:2])


def read_graph_of_needs(graph: Any, weight: Hashable, ignore: object) -> tuple[Needs, Amounts]:
    tails, heads, names = read_structure(_directed(graph), ignore, [weight])
    nodes = Nodes(len(names), names)
    return ByArcs(nodes, tails, heads), read_node_weights(graph, nodes, weight)


def _read_requires(requires: Any) -> list[Any]:
    table = list(_directed(requires).edges()) if is_graph(requires) else requires
    return read_pairs(table, (NEEDING, REQUIRED), "requires")


def _directed(graph: Any) -> Any:
    if not graph.is_directed():
        raise InputError(
            "the graph must be directed, with an arc from u to v wherever u requires v"
        )
    return graph


def _are_names(numbers: object, keys: list[Any]) -> bool:
    """Whether these keys cannot be mistaken for positions, or for the first column of a grid."""
    if index_of(numbers) is not None:
        return not all(isinstance(key, int | float) for key in keys)
    return isinstance(numbers, Mapping) or any(isinstance(key, str) for key in keys[:1])


class ByArcs:
    """Requirements that are listed as arcs."""

    def __init__(self, nodes: Nodes, tails: Array, heads: Array) -> None:
        self.nodes, self.arcs = nodes, ArcList(tails, heads, np.zeros(nodes.count, np.uint8))
        self.name, self.title, self.marked = nodes.name, nodes.title, nodes.marked
        self.read, self.keys, self.claimed_marks = nodes.read, nodes.keys, nodes.claimed_marks

    def topology(self) -> ArcList:
        return self.arcs

    def spread(self, table: Array) -> Array:
        return table

    def own(self, table: Array) -> Array:
        return table

    def within(self, groups: Array) -> tuple[ArcList, Array]:
        """Return the arcs with both ends in one group other than 0, and their indices."""
        tails, heads, _ = self.arcs
        indices = np.flatnonzero((groups[tails] == groups[heads]) & (groups[tails] > 0))
        return self.arcs.picked(indices), indices

    def check_order(self, ranks: Array) -> None:
        check_needs(self.arcs[:2], ranks, self.title)

    def checked_ends(self, indices: Array, tails: Array, heads: Array) -> tuple[Array, Array]:
        """Look up the ends of a proof's arcs by index, ignoring the ends that it claims."""
        return self.arcs.tails[indices], self.arcs.heads[indices]


class ByOffsets(Blocks):
    """Requirements that are given as offsets on a grid."""

    def name(self, node: int) -> object:
        return cell_at(self.shape, node)

    def title(self, node: int) -> str:
        return f"cell {self.name(node)}"

    def keys(self) -> None:
        return None

    def read(self, given: object, what: str, one: str) -> Amounts:
        table, shape = as_array(given, what), self.shape
        if broadcast_shape(grid=np.broadcast_to(0, shape), **{what: table}) != shape:
            raise InputError(
                f"{what} has shape {table.shape}: give one number, or an array of shape {shape}"
            )
        return read_amounts(
            np.broadcast_to(table, shape), what, lambda at: f"the {one} of {self.title(at)}"
        )

    def marked(self, marks: Array) -> Array:
        return frozen(marks)

    def claimed_marks(self, handed: object, what: str) -> Array:
        return claimed_marks(handed, self.shape, what)

    def within(self, groups: Array) -> tuple[ArcList, Array]:
        arcs = listed(only(self.topology(), groups > 0))
        indices = np.flatnonzero(groups[arcs.tails] == groups[arcs.heads])
        return arcs.picked(indices), indices

    def check_order(self, ranks: Array) -> None:
        check_grid_needs(self.offsets, ranks)

    def checked_ends(self, indices: Array, tails: Array, heads: Array) -> tuple[Array, Array]:
        tails, heads = map(self.flat_cells, (tails, heads))
        check_grid_moves(self.shape, self.offsets, tails, heads)
        return tails, heads


Needs = ByArcs | ByOffsets
