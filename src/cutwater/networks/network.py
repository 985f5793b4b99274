"""A network: arcs with capacities and, if wanted, capacities on nodes."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from cutwater.errors import InputError, shortened, shown
from cutwater.limits import MAX_ARCS, MAX_NODES, require_at_most
from cutwater.networks.amounts import Amounts, narrowest
from cutwater.networks.arguments import read_amounts, read_arcs, read_nodes, read_vector
from cutwater.networks.matrices import read_entries
from cutwater.results import Array, frozen


class Names(NamedTuple):
    """What a NetworkX graph calls its nodes and arcs."""

    nodes: list[Hashable]
    numbers: dict[Hashable, int]
    arcs: list[tuple[Hashable, ...]]


class Network:
    """Arc ``i`` runs from ``tails[i]`` to ``heads[i]`` and carries up to ``capacities[i]``.

    Nodes are numbered from 0. ``nodes`` counts them, and by default ends at the highest one
    used. ``node_capacities`` limits what passes through nodes: one number for each, with
    infinity for no limit, or a mapping from some nodes to numbers. The network keeps its own
    copy of everything, and never changes.

    >>> Network([0, 1], [1, 2], [5, 2.5])
    <Network of 3 nodes and 2 arcs>
    """

    _names: Names | None = None

    def __init__(
        self,
        tails: object,
        heads: object,
        capacities: object,
        nodes: int | None = None,
        node_capacities: object = None,
    ) -> None:
        limits = None
        if hasattr(node_capacities, "to_dict"):  # A series of pandas is keyed by its index.
            node_capacities = node_capacities.to_dict()
        if nodes is not None:
            nodes = _read_count(nodes)
        if node_capacities is not None and not isinstance(node_capacities, Mapping):
            if nodes is None and np.isscalar(node_capacities):
                nodes = read_arcs(tails, heads, None)[2]
            limits = read_vector(
                node_capacities, nodes, "node_capacities", "the capacity of node {}"
            )
            nodes = len(limits.values)
        self._tails, self._heads, self._nodes = read_arcs(tails, heads, nodes)
        self._capacities = read_vector(
            capacities, len(self._tails), "capacities", "the capacity of arc {}"
        )
        _forbid_negative(self._capacities, self._arc_name)
        limited = np.arange(0 if limits is None else self._nodes, dtype=np.int32)
        if isinstance(node_capacities, Mapping):
            keys = list(node_capacities)
            limited = read_nodes(keys, self._nodes, "node_capacities", "a key of node_capacities")[
                0
            ]
            limits = _read_listed(
                list(node_capacities.values()), lambda index: f"node {keys[index]}"
            )
        if limits is None:
            limits = Amounts(limited)
        _forbid_negative(limits, lambda index: f"node {limited[index]}")
        finite = np.flatnonzero(~limits.is_infinite())
        finite = finite[np.argsort(limited[finite])]
        self._limited, self._limits = limited[finite], limits[finite]
        require_at_most(len(self._tails) + len(finite), MAX_ARCS, "arcs and node capacities")

    @classmethod
    def from_matrix(cls, matrix: object, node_capacities: object = None) -> Network:
        """An arc for each stored entry of a sparse matrix, or each nonzero of a dense one."""
        entries = read_entries(matrix, "the network")
        if entries.shape[0] != entries.shape[1]:
            raise InputError(f"a matrix of capacities must be square, not {entries.shape}")
        capacities = entries.amounts("the network")
        return cls(entries.rows, entries.cols, capacities, entries.shape[0], node_capacities)

    @classmethod
    def from_networkx(
        cls, graph: Any, capacity: Hashable = "capacity", node_capacity: Hashable = None
    ) -> Network:
        """An arc for each edge, or one each way if undirected, under the graph's own names.

        ``capacity`` and ``node_capacity`` name attributes. A missing one is infinite.
        """
        if not hasattr(graph, "is_multigraph"):
            raise InputError(f"expected a NetworkX graph, not {shown(graph)}")
        if not isinstance(capacity, Hashable) or not isinstance(node_capacity, Hashable):
            raise InputError("capacity and node_capacity must be names of attributes")
        adjacency = dict(graph.adjacency())
        nodes, rows = list(adjacency), adjacency.values()
        numbers = {node: number for number, node in enumerate(nodes)}
        arcs: list[tuple[Hashable, ...]]
        if graph.is_multigraph():
            arcs = [
                (tail, head, key)
                for tail, row in adjacency.items()
                for head, parallel in row.items()
                for key in parallel
            ]
            degrees = [sum(map(len, row.values())) for row in rows]
            groups = [parallel for row in rows for parallel in row.values()]
        else:
            arcs = [(tail, head) for tail, row in adjacency.items() for head in row]
            degrees, groups = list(map(len, rows)), list(rows)
        tails = np.repeat(np.arange(len(nodes), dtype=np.int32), degrees)
        heads = np.fromiter([numbers[arc[1]] for arc in arcs], np.int32, len(arcs))
        given = [edge.get(capacity, math.inf) for group in groups for edge in group.values()]
        capacities = _read_listed(given, lambda arc: f"edge {arcs[arc]!r}")
        limits = None
        if node_capacity is not None:
            given = [graph.nodes[node].get(node_capacity, math.inf) for node in nodes]
            limits = _read_listed(given, lambda node: f"node {nodes[node]!r}")
        network = cls(tails, heads, capacities, len(nodes), limits)
        network._names = Names(nodes, numbers, arcs)
        return network

    @property
    def nodes(self) -> int:
        return self._nodes

    # These are copies, as NumPy has ways to write even to a read-only array.
    @cached_property
    def tails(self) -> Array:
        return frozen(self._tails.copy())

    @cached_property
    def heads(self) -> Array:
        return frozen(self._heads.copy())

    @cached_property
    def capacities(self) -> Array:
        return frozen(self._capacities.numbers())

    def __repr__(self) -> str:
        return f"<Network of {self._nodes} nodes and {len(self._tails)} arcs>"

    def _arc_name(self, arc: int) -> str:
        return f"arc {arc} (from {self._tails[arc]} to {self._heads[arc]})"


def _read_count(nodes: Any) -> int:
    try:
        count = operator.index(nodes)
    except TypeError:
        count = -1
    if count < 0:
        raise InputError(f"nodes must be a count of 0 or more, not {shown(nodes)}")
    require_at_most(count, MAX_NODES, "nodes")
    return count


def _read_listed(given: list[object], name: Callable[[int], str]) -> Amounts:
    """Capacities from a list, at NumPy's speed wherever floats hold all of them exactly."""
    array, types = None, set(map(type, given))
    if types <= {int, float, np.int32, np.int64, np.float32, np.float64}:
        with suppress(OverflowError):
            array = np.fromiter(given, float, len(given))
    if array is None or np.abs(array[np.isfinite(array)]).max(initial=0) >= 2**53:
        array = np.fromiter(given, object, len(given))
    amounts = read_amounts(array, "capacities", lambda index: f"the capacity of {name(index)}")
    if array.dtype == float:
        # Integers stay integers beside an infinity, which can only be written as a float.
        if amounts.infinite is not None:
            types = set(map(type, compress(given, (amounts.infinite == 0).tolist())))
        if types <= {int, np.int32, np.int64}:
            amounts = Amounts(narrowest(amounts.values.astype(np.int64)), infinite=amounts.infinite)
    _forbid_negative(amounts, name)
    return amounts


def _forbid_negative(capacities: Amounts, name: Callable[[int], str]) -> None:
    index = capacities.first_negative()
    if index is not None:
        raise InputError(
            f"the capacity of {name(index)} is negative: {shortened(capacities.text(index))}"
        )


def as_network(net: object) -> Network:
    if isinstance(net, Network):
        return net
    return Network.from_networkx(net) if hasattr(net, "is_multigraph") else Network.from_matrix(net)
