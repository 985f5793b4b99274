"""A network: arcs with capacities and, if wanted, capacities on nodes."""

from __future__ import annotations

import operator
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, Protocol, cast

import numpy as np

from cutwater.errors import InputError, listing, shown
from cutwater.exact.amounts import Amounts, zeros
from cutwater.inputs.arrays import require_flag
from cutwater.inputs.headings import CAPACITY, COST, HEAD, LOWER, TAIL
from cutwater.inputs.labels import require_same_labels
from cutwater.inputs.measures import read_count
from cutwater.inputs.node_numbers import NAMES_HINT, read_arcs
from cutwater.inputs.numbers import read_vector
from cutwater.inputs.tables import has_headed_ends
from cutwater.limits import MAX_NODES, require_at_most
from cutwater.model.arcs import Arcs
from cutwater.model.edges import read_edges
from cutwater.model.faces import MeshArcs, read_faces
from cutwater.model.graphs import cost_attribute, is_graph, is_undirected_view, read_attributes
from cutwater.model.matrices import forbid_triples, read_capacity_matrix
from cutwater.model.nodes import keyed
from cutwater.results import Array, frozen, lazy

# Each unused node number costs some 60 bytes. If more than this many are unused, the numbers are
# probably ids, such as those of a map, and should be read as names.
_MOST_UNUSED_NODES = 10_000_000


class Network:
    """A set of nodes, joined by arcs that have capacities.

    Arc ``i`` runs from node ``tails[i]`` to node ``heads[i]``, and carries at most
    ``capacities[i]``. Nodes are numbered from 0. For nodes with names, use ``Network.from_edges``.
    For a mesh, use ``Network.from_faces``. Parallel arcs, opposite arcs and loops are allowed.

    - ``tails``, ``heads``: lists or arrays of node numbers, with one item for each arc.
    - ``capacities``: a number for each arc, or one number for all. Infinity means no limit.
    - ``nodes``: the number of nodes. The default is the length of ``node_capacities`` if that is a
      list, and otherwise the highest node number plus one.
    - ``node_capacities``: the most that may pass through each node, sources and sinks included.
      Give a number for each node, with infinity for no limit, or a mapping from some nodes to
      numbers.
    - ``lower``: the least that each arc must carry, as a number for each arc or one for all. A
      negative lower bound lets flow run from the head to the tail.
    - ``costs``: what one unit of flow costs on each arc, as a number for each arc or one for all. A
      cost may be negative. A cost of infinity forbids the arc.
    - ``directed``: if False, each arc is an edge that can carry flow either way. Flow from its head
      to its tail is then reported as negative.

    Numbers may be integers of any size, floats, fractions or decimals. A network keeps its own copy
    of the arguments, and never changes.

    Raises ``InputError`` for a bad argument.

    Time: linear in the size of the network.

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
        directed: bool = True,
    ) -> None:
        require_flag(directed, "directed")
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
        elif (
            node_capacities is not None
            and keyed(node_capacities, "node_capacities", takes_rows=False) is None
        ):
            nodes = operator.length_hint(node_capacities) or None
        tail_nodes, head_nodes, count = read_arcs(tails, heads, nodes)
        if nodes is None:
            _forbid_unused(count, len(tail_nodes))
        amounts = read_vector(capacities, len(tail_nodes), "capacities", "the capacity of arc {}")
        arcs = Arcs(
            tail_nodes, head_nodes, amounts, count, labels=labels, is_counted=nodes is not None
        )
        arcs = arcs.with_costs(
            lower, costs, lambda arc: f"arc {arc} (from {tail_nodes[arc]} to {head_nodes[arc]})"
        )
        self._arcs = (arcs if directed else arcs.undirected()).with_limits(node_capacities)

    @classmethod
    def from_edges(
        cls,
        edges: object,
        directed: bool = True,
        node_capacities: object = None,
        *,
        tail: object = None,
        head: object = None,
        capacity: object = None,
        lower: object = None,
        costs: object = None,
        ignore: object = (),
    ) -> NamedNetwork:
        """Build a network from a table with one row for each edge.

        - ``edges``: a list of ``(tail, head, capacity)``, an array, a dict of columns, or a
          table from pandas, Polars or Arrow. A node may be any hashable value, and results use
          these values as the nodes' names. Repeated rows are parallel arcs.
        - ``directed``: if False, each edge can carry flow either way. Flow from its head to its
          tail is then reported as negative.
        - ``node_capacities``: a mapping from the names of some nodes to the most that may pass
          through them.
        - ``tail``, ``head``: the headings of the columns that hold the two ends of each edge.
          Either may list several headings, as in ``tail=["site", "week"]``. The node is then the
          tuple of those cells.
        - ``capacity``, ``lower``, ``costs``: the headings of the columns that hold the capacities,
          the lower bounds and the costs. Each may instead be a number for each row, one number for
          all rows, or False if there are none. With no capacities, the arcs are unlimited.
        - ``ignore``: the headings of columns that have no bearing on the problem.

        You need not name a column that is headed ``from``, ``to``, ``capacity``, ``lower`` or
        ``cost``. The network's ``repr`` lists the columns that were not read.

        For the triangles of a mesh, use ``Network.from_faces``. Here, the third corner of a
        triangle would be read as a capacity.

        Returns a ``Network``. Raises ``InputError`` for a bad argument, or if it is unclear what a
        column holds.

        >>> Network.from_edges([("well", "pump", 5), ("pump", "town", 3)]).names
        ('well', 'pump', 'town')
        """
        require_flag(directed, "directed")
        if directed and is_undirected_view(edges):
            raise InputError(
                "these edges come from an undirected graph: pass directed=False, or use "
                "Network.from_networkx(graph)"
            )
        if type(edges).__name__.endswith("MultiEdgeView"):
            raise InputError(
                "the third item of these edges is a key, and not a capacity: use "
                "Network.from_networkx(graph)"
            )
        arcs = read_edges(
            edges, {TAIL: tail, HEAD: head, CAPACITY: capacity, LOWER: lower, COST: costs}, ignore
        )
        arcs = (arcs if directed else arcs.undirected()).with_limits(node_capacities)
        return cast("NamedNetwork", network_of(arcs))

    @classmethod
    def from_faces(cls, faces: object, capacity: object = 1, nodes: int | None = None) -> Network:
        """Build an undirected network from a mesh, with one edge for each side of a face.

        The nodes are the vertices, and keep their numbers. Faces that share a side share its edge.
        The edges are sorted by their lower vertex, the tail, and then by their higher vertex.

        - ``faces``: an array or a list with a row for each face. A row lists the face's vertices in
          order round it, and vertices count from 0. In a list, faces may differ in size.
        - ``capacity``: one number for all edges, a number for each edge, or a function that returns
          those numbers. The function is called once, with the arrays of all tails and all heads.
        - ``nodes``: the number of vertices. The default is the highest vertex in a face plus one.
          A vertex that is in no face has no edges.

        Returns a ``Network``. Raises ``InputError`` for a bad argument.

        >>> mesh = Network.from_faces([[0, 1, 2], [2, 1, 3]], lambda tails, heads: heads - tails)
        >>> mesh.tails.tolist(), mesh.heads.tolist(), mesh.capacities.tolist()
        ([0, 0, 1, 1, 2], [1, 2, 2, 3, 3], [1, 2, 1, 2, 1])
        """
        nodes = None if nodes is None else _read_count(nodes)
        polygons, highest = read_faces(faces, MAX_NODES if nodes is None else nodes)
        tails, heads = polygons.edges()
        is_counted = nodes is not None
        if nodes is None:
            _forbid_unused(nodes := highest + 1, len(tails))
        if callable(capacity):
            capacity = capacity(tails.astype(np.intp), heads.astype(np.intp))
        amounts = read_vector(
            capacity,
            len(tails),
            "the capacities of the edges",
            lambda edge: f"the capacity of the edge from {tails[edge]} to {heads[edge]}",
        )
        arcs = MeshArcs(tails, heads, amounts, nodes, faces=polygons, is_counted=is_counted)
        return network_of(arcs.with_costs(None, None).undirected())

    @classmethod
    def from_matrix(cls, matrix: object, node_capacities: object = None) -> Network:
        """Build a network from a square matrix, whose entry ``(i, j)`` is the capacity from i to j.

        - ``matrix``: a dense matrix, in which each nonzero is an arc, or a SciPy sparse matrix, in
          which each stored entry is an arc. The labels of a DataFrame name the nodes, and its rows
          and columns may be in different orders.
        - ``node_capacities``: the most that may pass through each node, as for ``Network``.

        Returns a ``Network``. Raises ``InputError`` for a bad argument.

        >>> Network.from_matrix([[0, 5], [2, 0]])
        <Network of 2 nodes and 2 arcs>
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
        ignore: object = (),
    ) -> GraphNetwork:
        """Build a network from a NetworkX graph. Results use the graph's own nodes and edges.

        Each edge becomes an arc. An undirected edge becomes one arc each way.

        - ``graph``: a NetworkX graph or multigraph.
        - ``capacity``: the edge attribute that holds the capacities. An edge without it is
          unlimited. A number, such as 1, is the capacity of every edge.
        - ``node_capacity``: the node attribute that limits what passes through a node. A node
          without it is unlimited.
        - ``lower``, ``costs``: the edge attributes that hold the lower bounds and the costs. An
          edge without the attribute gets 0.
        - ``ignore``: the attributes that have no bearing on the problem.

        Pass False as ``capacity``, ``lower`` or ``costs`` to say that the graph has none, even if
        an attribute's name suggests otherwise. The node attributes ``demand`` and ``supply`` are
        kept for ``min_cost_flow``.

        Returns a ``Network``. Raises ``InputError`` for a bad argument, or if you name an attribute
        that nothing in the graph has.
        """
        if not is_graph(graph):
            raise InputError(f"expected a NetworkX graph, not {shown(graph)}")
        if not all(isinstance(name, Hashable) for name in (capacity, node_capacity, lower, costs)):
            raise InputError("capacity, node_capacity, lower and costs must be names of attributes")
        arcs = read_attributes(
            graph, {CAPACITY: capacity, LOWER: lower, COST: costs}, node_capacity, ignore
        )
        return cast("GraphNetwork", network_of(arcs))

    @property
    def nodes(self) -> int:
        """The number of nodes."""
        return self._arcs.nodes

    @lazy
    def names(self) -> tuple[Any, ...] | None:
        """The name of each node, in order of node number, or None if the nodes have no names."""
        names = self._arcs.names
        return None if names is None else tuple(names.listed.tolist())

    # These are copies, as NumPy has ways to write even to a read-only array.
    @lazy
    def tails(self) -> Array:
        """The number of the node at which each arc starts. An undirected row counts as one arc."""
        return frozen(self._arcs.tails[:: self._arcs.per_row].copy())

    @lazy
    def heads(self) -> Array:
        """The number of the node at which each arc ends."""
        return frozen(self._arcs.heads[:: self._arcs.per_row].copy())

    @lazy
    def capacities(self) -> Array:
        """The most that each arc may carry."""
        return self._by_row(self._arcs.as_stated().capacities)

    @lazy
    def lower(self) -> Array:
        """The least that each arc must carry. It is all zeros if no lower bounds were given."""
        return self._by_row(self._arcs.as_stated().lower)

    @lazy
    def costs(self) -> Array:
        """The cost of one unit of flow on each arc. It is all zeros if no costs were given."""
        return self._by_row(self._arcs.costs)

    def _by_row(self, amounts: Amounts | None) -> Array:
        return frozen((amounts or zeros(len(self._arcs.tails)))[:: self._arcs.per_row].numbers())

    def __getstate__(self) -> dict[str, Arcs]:
        return {"_arcs": self._arcs}

    def __repr__(self) -> str:
        arcs = self._arcs
        kind = "arcs" if arcs.per_row == 1 else "undirected edges"
        rows = arcs.row_count
        size = f"{arcs.nodes} nodes and {rows} {kind[: -1 if rows == 1 else None]}"
        unread = list(arcs.extras.unread)
        return f"<Network of {size}{f'; not read: {listing(unread)}' if unread else ''}>"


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
    if has_headed_ends(net):
        return Network.from_edges(net)
    forbid_triples(net)
    return Network.from_matrix(net)


def as_network_with_costs(net: object) -> Network:
    """As ``as_network``, but refuse a network whose costs may have been left unread."""
    if is_graph(net):
        net = Network.from_networkx(net, costs=cost_attribute(net))
    network = as_network(net)
    if refusal := arcs_of(network).extras.refusal_of_costs:
        raise InputError(refusal)
    return network


def _forbid_unused(nodes: int, arcs: int) -> None:
    if nodes > 2 * arcs + _MOST_UNUSED_NODES:
        raise InputError(
            f"the highest node is {nodes - 1:,}, but there are only {arcs:,} arcs, and every "
            f"unused node number takes memory. {NAMES_HINT}, or pass nodes={nodes} if you want "
            "that many nodes"
        )


def _read_count(nodes: Any) -> int:
    require_at_most(count := read_count(nodes, "nodes", 0), MAX_NODES, "nodes")
    return count
