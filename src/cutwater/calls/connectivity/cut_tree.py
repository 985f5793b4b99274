"""The minimum cuts between all pairs of nodes, as a Gomory-Hu tree."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.calls.connectivity.edge_cut import TreeCut, edge_set_of
from cutwater.calls.connectivity.edge_set import EdgeSet
from cutwater.calls.flows.instance import Instance
from cutwater.certificates import Edges
from cutwater.engine.cuts.connectivity import Tree, gomory_hu, joining_flows
from cutwater.engine.solution import require_bounded
from cutwater.errors import InputError, VerificationError
from cutwater.exact.amounts import Number
from cutwater.model.network import Network, as_network
from cutwater.proofs.cut_tree import check_cut_tree, preorder
from cutwater.proofs.handed import claimed_value
from cutwater.results import Array, Result, lazy


def cut_tree(net: object) -> CutTree:
    """Build a Gomory-Hu tree, which holds a minimum cut for every pair of nodes.

    The smallest capacity on the tree's path between two nodes equals the maximum flow between them
    in the network.

    - ``net``: an undirected network, in any form that ``max_flow`` takes. A directed network will
      do if it has the same capacity each way between any two nodes. It must have no lower bounds
      and no node capacities.

    An edge of a NetworkX graph is unlimited if it has no ``capacity``. To count the edges that a
    cut crosses, give each edge a capacity of 1.

    Returns a ``CutTree``.

    Raises ``InputError`` for a bad argument.

    Time: one maximum flow for each node. Most of these flows visit only a small part of the
    network.

    >>> ring = Network.from_edges([("a", "b", 5), ("b", "c", 1), ("c", "a", 2)], directed=False)
    >>> tree = cut_tree(ring)
    >>> tree.edges, tree.min_cut("b", "c").value
    ([('b', 'a', 6), ('c', 'a', 3)], 3)
    """
    return build_tree(as_network(net), gomory_hu)


def build_tree(network: Network, method: Callable[[Edges], Tree]) -> CutTree:
    whole = edge_set_of(network, least=1).undirected()
    parents, units = method(whole.edges)
    return CutTree(network, whole, parents, units.astype(object))


@dataclass(frozen=True, eq=False, repr=False)
class CutTree(Result):
    """A Gomory-Hu tree, as ``cut_tree`` returns.

    The tree has the same nodes as the network. Removing any edge of the tree splits the nodes into
    the two sides of a minimum cut between that edge's ends.

    >>> cut_tree([[0, 5], [5, 0]]).edges
    [(1, 0, 5)]
    """

    _network: Network
    _whole: EdgeSet
    _parents: Array
    _units: Array

    @lazy
    def edges(self) -> list[tuple[Any, Any, Number]]:
        """The edges of the tree, as a list of ``(u, v, capacity)``.

        The capacity is the value of a minimum cut between u and v. The network itself need not have
        an edge between them.
        """
        names = self._network.names or range(len(self._parents))
        return [(names[u], names[v], self._whole.number(units)) for u, v, units in self._merges()]

    def min_cut(self, source: object, sink: object) -> TreeCut:
        """Return a minimum cut between the nodes ``source`` and ``sink``, as a ``TreeCut``.

        The cut is read from the tree in linear time, without solving a flow.

        Raises ``InputError`` unless ``source`` and ``sink`` are two different nodes, and
        ``UnboundedError`` if a path between them has no limit.

        >>> cut_tree([[0, 5], [5, 0]]).min_cut(source=1, sink=0).value
        5
        """
        instance, (places, ends) = Instance.of(self._network, source, sink), self._subtrees
        if len(instance.sources) > 1 or len(instance.sinks) > 1:
            raise InputError(
                "a cut tree holds only cuts between single nodes: for several sources or sinks, "
                "use cutwater.min_cut on the network"
            )
        has_source, has_sink = (
            (places <= places[nodes[0]]) & (places[nodes[0]] < ends)
            for nodes in (instance.sources, instance.sinks)
        )
        path = np.flatnonzero(has_source != has_sink)
        top = path[self._units[path].argmin()]
        if self._units[top] >= self._whole.infinity:
            require_bounded(*instance.with_split_nodes(), instance.name_path)
        side = ((places[top] <= places) & (places < ends[top])) == has_source[top]
        units = self._units[top]
        return TreeCut(self._whole.number(units), self._whole, units, side, instance)

    def verify(self) -> None:
        """Check that each edge of the tree gives a minimum cut with the stated capacity.

        The check finds one flow for each edge, and can take a few times as long as ``cut_tree``
        did. Raises ``VerificationError`` if the check fails.
        """
        self._check_list()
        whole = self._whole
        check_cut_tree(whole.edges, self._parents, self._units, joining_flows, whole.name)

    def __repr__(self) -> str:
        return f"<CutTree of {len(self._parents)} nodes>"

    def _check_list(self) -> None:
        arcs, merges = self._whole.arcs, self._merges()
        if len(self.edges) != len(merges):
            raise VerificationError(f"a tree of these nodes has {len(merges)} edges")
        for end in (0, 1):
            nodes = arcs.index.claimed_numbers([edge[end] for edge in self.edges], "edges")
            if nodes.tolist() != [merge[end] for merge in merges]:
                raise VerificationError("the list of edges has been changed")
        for (*_, capacity), (*_, units) in zip(self.edges, merges, strict=True):
            exact = Fraction(units, self._whole.denominator)
            is_infinite = units >= self._whole.infinity
            if capacity != math.inf if is_infinite else claimed_value(capacity, exact) != exact:
                raise VerificationError("a capacity in the list of edges has been changed")

    def _merges(self) -> list[tuple[int, int, Any]]:
        rows = zip(range(len(self._units)), self._parents.tolist(), self._units, strict=True)
        return [row for row in rows if row[0] != row[1]]

    @lazy
    def _subtrees(self) -> tuple[Array, Array]:
        """Each node's place in preorder, and the place after its subtree."""
        places, sizes = preorder(self._parents)
        return places, places + sizes
