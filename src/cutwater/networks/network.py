"""A network: arcs with capacities and, if wanted, capacities on nodes."""

from __future__ import annotations

import operator
from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, cast

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Amounts, zeros
from cutwater.inputs.arcs import Arcs
from cutwater.inputs.edges import Choices, read_edges
from cutwater.inputs.graphs import is_graph, read_attributes
from cutwater.inputs.labels import index_of, require_same_labels
from cutwater.inputs.matrices import forbid_triples, read_capacity_matrix
from cutwater.inputs.numbers import (
    NAMES_HINT,
    read_arcs,
    read_vector,
)
from cutwater.limits import MAX_NODES, require_at_most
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
    A negative lower bound lets flow run backward, and an infinite cost forbids the arc.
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
        labels = require_same_labels(
            {
                "tails": tails,
                "heads": heads,
                "capacities": capacities,
                "lower": lower,
                "costs": costs,
            }
        )
        if nodes is not None:
            nodes = _read_count(nodes)
        elif not isinstance(node_capacities, Mapping) and index_of(node_capacities) is None:
            nodes = operator.length_hint(node_capacities) or None
        tail_nodes, head_nodes, count = read_arcs(tails, heads, nodes)
        if nodes is None and count > 2 * len(tail_nodes) + _MOST_UNUSED_NODES:
            raise InputError(
                f"{len(tail_nodes):,} arcs use node {count - 1:,}, and every number below it takes "
                f"memory. {NAMES_HINT}, or pass nodes={count} if you mean them all"
            )
        amounts = read_vector(capacities, len(tail_nodes), "capacities", "the capacity of arc {}")
        arcs = Arcs(tail_nodes, head_nodes, amounts, count, labels=labels).with_costs(
            lower, costs, lambda arc: f"arc {arc} (from {tail_nodes[arc]} to {head_nodes[arc]})"
        )
        self._arcs = arcs.with_limits(node_capacities)

    @classmethod
    def from_edges(
        cls,
        edges: object,
        directed: bool = True,
        node_capacities: object = None,
        *,
        tail: Hashable = None,
        head: Hashable = None,
        capacity: object = None,
        lower: object = None,
        costs: object = None,
    ) -> NamedNetwork:
        """An arc for each ``(tail, head, capacity)`` of a list, an array or a DataFrame.

        Nodes are any hashable names, which results then use. Repeated rows are parallel arcs.
        Unless ``directed``, an edge carries flow either way, and backward flow is negative.

        Columns headed from, to, capacity, lower and cost, or the like, may stand in any order.
        Otherwise, name them with ``tail``, ``head``, ``capacity``, ``lower`` and ``costs``. Each of
        the last three may instead be a number for each row, one for all, or False for none. With
        no capacities, the arcs are unlimited.

        >>> Network.from_edges([("well", "pump", 5), ("pump", "town", 3)]).names
        ('well', 'pump', 'town')
        """
        if not isinstance(directed, bool | np.bool_):
            raise InputError(f"directed must be True or False, not {shown(directed)}")
        arcs = read_edges(edges, Choices(tail, head, capacity, lower, costs))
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
        ``lower`` and ``costs`` name attributes too, which are 0 where they are missing. Pass False
        for ``capacity``, ``lower`` or ``costs`` if the graph has none, whatever its attributes are
        named. The nodes' ``demand`` and ``supply`` are kept for ``min_cost_flow``.
        """
        if not is_graph(graph):
            raise InputError(f"expected a NetworkX graph, not {shown(graph)}")
        if not all(isinstance(name, Hashable) for name in (capacity, node_capacity, lower, costs)):
            raise InputError("capacity, node_capacity, lower and costs must be names of attributes")
        arcs = read_attributes(graph, capacity, node_capacity, lower, costs)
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
        return self._by_row(self._arcs.as_stated().capacities)

    @lazy
    def lower(self) -> Array:
        """The least that each arc or row must carry."""
        return self._by_row(self._arcs.as_stated().lower)

    @lazy
    def costs(self) -> Array:
        """What a unit costs on each arc or row."""
        return self._by_row(self._arcs.costs)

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

    class Frame(Protocol):
        @property
        def iloc(self) -> object: ...


def network_of(arcs: Arcs) -> Network:
    network = Network.__new__(Network)
    network._arcs = arcs
    return network


def arcs_of(network: Network) -> Arcs:
    return network._arcs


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
