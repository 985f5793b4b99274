"""A network: arcs with capacities and, if wanted, capacities on nodes."""

from __future__ import annotations

import math
import operator
from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol, cast

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.arguments import (
    NAMES_HINT,
    forbid_negative,
    read_arcs,
    read_capacities,
    read_vector,
)
from cutwater.exact.labels import is_series, labels_of, require_same_labels
from cutwater.limits import MAX_NODES, require_at_most
from cutwater.networks.arcs import Arcs
from cutwater.networks.edges import EDGE, read_columns
from cutwater.networks.graphs import is_graph, read_graph, require_attribute
from cutwater.networks.matrices import forbid_triples, read_capacity_matrix
from cutwater.networks.names import number_names
from cutwater.networks.repeated import Repeated
from cutwater.results import Array, frozen, lazy

# Unused node numbers cost some 60 bytes each. Past this many, they are far more likely to be
# names, such as a map's ids, than to be meant.
_MOST_UNUSED_NODES = 10_000_000


class Network:
    """Arc ``i`` runs from ``tails[i]`` to ``heads[i]`` and carries up to ``capacities[i]``.

    Nodes are numbered from 0; for named ones, see ``from_edges``. ``nodes`` counts them, and by
    default ends at the highest one used. ``node_capacities`` limits what passes through nodes:
    one number for each, with infinity for no limit, or a mapping from some nodes to numbers.
    ``lower`` is the least that each arc must carry, and ``costs`` what each unit on it costs.
    The network keeps its own copy of everything, and never changes. Building it takes linear time,
    and raises ``InputError`` for a bad argument.

    >>> Network([0, 1], [1, 2], [5, 2.5])
    <Network of 3 nodes and 2 arcs>
    """

    def __init__(
        self,
        tails: object,
        heads: object,
        capacities: object,
        nodes: int | None = None,
        node_capacities: Any = None,
        *,
        lower: object = None,
        costs: object = None,
    ) -> None:
        require_same_labels(
            tails=tails, heads=heads, capacities=capacities, lower=lower, costs=costs
        )
        if nodes is not None:
            nodes = _read_count(nodes)
        elif not isinstance(node_capacities, Mapping) and not is_series(node_capacities):
            nodes = operator.length_hint(node_capacities) or None
        tail_nodes, head_nodes, count = read_arcs(tails, heads, nodes)
        if nodes is None and count > 2 * len(tail_nodes) + _MOST_UNUSED_NODES:
            raise InputError(
                f"{len(tail_nodes):,} arcs use node {count - 1:,}, and every number below it takes "
                f"memory. {NAMES_HINT}, or pass nodes={count} if you mean them all"
            )
        amounts = read_vector(capacities, len(tail_nodes), "capacities", "the capacity of arc {}")
        forbid_negative(amounts, lambda i: f"arc {i} (from {tail_nodes[i]} to {head_nodes[i]})")
        labels = labels_of(tails, heads, capacities)
        arcs = Arcs(tail_nodes, head_nodes, amounts, count, labels=labels)
        self._arcs = arcs.with_costs(lower, costs).with_limits(node_capacities)

    @classmethod
    def from_edges(
        cls,
        edges: object,
        directed: bool = True,
        node_capacities: object = None,
        *,
        lower: object = None,
        costs: object = None,
    ) -> NamedNetwork:
        """An arc for each ``(tail, head, capacity)`` of a list, an array or a DataFrame.

        Nodes are any hashable names, which results then use. Repeated rows are parallel arcs.
        Unless ``directed``, an edge carries flow either way, and backward flow is negative.
        ``lower`` and ``costs`` have a number for each row.

        >>> Network.from_edges([("well", "pump", 5), ("pump", "town", 3)]).names
        ('well', 'pump', 'town')
        """
        if not isinstance(directed, bool | np.bool_):
            raise InputError(f"directed must be True or False, not {shown(directed)}")
        *ends, capacities = read_columns(edges, EDGE, "edges")
        require_same_labels(edges=edges, lower=lower, costs=costs)
        (tails, heads), names = number_names(ends)
        require_at_most(len(names), MAX_NODES, "nodes")

        def row_name(row: int) -> str:
            return "row {} (from {} to {})".format(
                row, *map(shown, names.of([tails[row], heads[row]]))
            )

        arcs = Arcs(tails, heads, read_capacities(capacities, row_name), len(names), names)
        arcs = replace(arcs, labels=labels_of(edges)).with_costs(lower, costs)
        arcs = (arcs if directed else arcs.undirected()).with_limits(node_capacities)
        return cast("NamedNetwork", network_of(arcs))

    @classmethod
    def from_matrix(cls, matrix: object, node_capacities: object = None) -> Network:
        """An arc for each stored entry of a sparse matrix, or each nonzero of a dense one.

        A DataFrame's labels are its nodes, however its rows and columns are ordered.
        """
        return network_of(read_capacity_matrix(matrix).with_limits(node_capacities))

    @classmethod
    def from_networkx(
        cls,
        graph: Any,
        capacity: Hashable = "capacity",
        node_capacity: Hashable = None,
        *,
        lower: Hashable = None,
        costs: Hashable = None,
    ) -> GraphNetwork:
        """An arc for each edge, or one each way if undirected, under the graph's own names.

        ``capacity`` and ``node_capacity`` name attributes. Where one is missing, it is infinite.
        So do ``lower`` and ``costs``, which are 0 where they are missing.
        """
        if not is_graph(graph):
            raise InputError(f"expected a NetworkX graph, not {shown(graph)}")
        if not all(isinstance(name, Hashable) for name in (capacity, node_capacity, lower, costs)):
            raise InputError("capacity, node_capacity, lower and costs must be names of attributes")
        arcs = read_graph(graph, capacity, lower, costs)
        for option, name in {"lower": lower, "costs": costs}.items():
            if name is not None:
                require_attribute(
                    (edge[2] for edge in graph.edges(data=True)), name, "edge", option
                )
        if node_capacity is not None:
            arcs = arcs.with_limits(dict(graph.nodes(data=node_capacity, default=math.inf)))
            require_attribute(graph.nodes.values(), node_capacity, "node", "node_capacity")
        if node_capacity is None or capacity != "capacity":
            attributes = (edge[2] for edge in graph.edges(data=True))
            require_attribute(attributes, capacity, "edge", "capacity", (lower, costs))
        return cast("GraphNetwork", network_of(arcs))

    @property
    def nodes(self) -> int:
        """How many there are."""
        return self._arcs.nodes

    @lazy
    def names(self) -> tuple[Any, ...] | None:
        """The name of each node that ``tails`` and ``heads`` number, if nodes have names."""
        names = self._arcs.names
        return None if names is None else tuple(names.listed.tolist())

    # These are copies, as NumPy has ways to write even to a read-only array.
    @lazy
    def tails(self) -> Array:
        """The node that each arc or row leaves, by number."""
        return frozen(self._arcs.tails[:: self._arcs.per_row].copy())

    @lazy
    def heads(self) -> Array:
        """The node that each arc or row enters."""
        return frozen(self._arcs.heads[:: self._arcs.per_row].copy())

    @lazy
    def capacities(self) -> Array:
        """The most that each arc or row may carry."""
        return self._by_row(self._arcs.capacities)

    @lazy
    def lower(self) -> Array:
        """The least that each arc or row must carry."""
        return self._by_row(self._arcs.lower)

    @lazy
    def costs(self) -> Array:
        """What a unit costs on each arc or row."""
        return self._by_row(self._arcs.costs)

    @lazy
    def _repeated(self) -> Repeated:
        return Repeated()

    def _by_row(self, amounts: Amounts | None) -> Array:
        return frozen((amounts or zeros(len(self._arcs.tails)))[:: self._arcs.per_row].numbers())

    def __getstate__(self) -> dict[str, Arcs]:
        return {"_arcs": self._arcs}

    def __repr__(self) -> str:
        arcs = self._arcs
        kind = "arcs" if arcs.per_row == 1 else "undirected edges"
        return f"<Network of {arcs.nodes} nodes and {len(arcs.tails) // arcs.per_row} {kind}>"


if TYPE_CHECKING:  # These tell a type checker what the parts of a result will be.

    class NamedNetwork(Network): ...

    class GraphNetwork(Network): ...

    class Graph(Protocol):
        def is_multigraph(self) -> bool: ...

    class Frame(Protocol):
        @property
        def iloc(self) -> object: ...


def network_of(arcs: Arcs) -> Network:
    network = Network.__new__(Network)
    network._arcs = arcs
    return network


def arcs_of(network: Network) -> Arcs:
    return network._arcs


def repeated_on(network: Network) -> Repeated:
    return network._repeated


def as_network(net: object) -> Network:
    if isinstance(net, Network):
        return net
    if is_graph(net):
        return Network.from_networkx(net)
    forbid_triples(net)
    return Network.from_matrix(net)


def _read_count(nodes: Any) -> int:
    try:
        count = -1 if isinstance(nodes, bool) else operator.index(nodes)
    except TypeError:
        count = -1
    if count < 0:
        raise InputError(f"nodes must be a count of 0 or more, not {shown(nodes)}")
    require_at_most(count, MAX_NODES, "nodes")
    return count
