"""The weakest cut of a whole network."""

from __future__ import annotations

import numpy as np

from cutwater.engine.cuts.connectivity import (
    edge_counts,
    joining_flows,
    weakest_cut,
)
from cutwater.errors import UnboundedError
from cutwater.inputs.graphs import is_graph
from cutwater.networks.edge_cut import EdgeCut, edge_set_of
from cutwater.networks.network import as_network
from cutwater.pictures.scenes import NetworkScene
from cutwater.proofs.connectivity import check_joined


def global_min_cut(net: object) -> GlobalCut:
    """Find the weakest cut of a whole network, with no source or sink given.

    The cut splits the nodes into two sides, and its value is the total capacity of the arcs that
    leave ``source_side``. The value is 0 if some node cannot reach another.

    - ``net``: a directed or undirected network, in any form that ``max_flow`` takes. It must have
      at least two nodes, no lower bounds and no node capacities.

    Returns a ``GlobalCut``.

    Raises ``InputError`` for a bad argument, and ``UnboundedError`` if every cut has an infinite
    arc.

    Time: usually near linear. The worst case is about one maximum flow for each node.

    >>> ring = Network.from_edges([("a", "b", 5), ("b", "c", 1), ("c", "a", 2)], directed=False)
    >>> cut = global_min_cut(ring)
    >>> cut.value, sorted(cut.source_side), cut.arcs.tolist()
    (3, ['c'], [1, 2])
    """
    whole = edge_set_of(as_network(net), least=2)
    units, side = weakest_cut(whole.edges)
    if units >= whole.infinity:
        hint = (
            ": an edge with no capacity is infinite, so to count edges, pass "
            "Network.from_networkx(graph, capacity=1)"
        )
        raise UnboundedError("every cut has an infinite arc" + hint * is_graph(net), [])
    return GlobalCut(whole.number(units), whole, units, side)


class GlobalCut(EdgeCut):
    """The weakest cut of a whole network, as ``global_min_cut`` returns.

    ``value`` is the total capacity of the arcs that are cut.

    >>> cut = global_min_cut([[0, 5], [2, 0]])
    >>> cut.value, cut.source_side.tolist()
    (2, [False, True])
    """

    def verify(self) -> None:
        """Check that the cut has its stated value, and that no cut of the network has less.

        The check finds one flow for each node, and takes a few times as long as ``global_min_cut``
        did. Raises ``VerificationError`` if the check fails.
        """
        self._checked_side()
        edges = self._whole.edges
        # Searches never scan the sink's edges, so the node with the most edges is the best sink.
        sink = edge_counts(edges).argmax()
        sources, sinks = np.delete(np.arange(edges.nodes), sink), np.full(edges.nodes - 1, sink)
        values = np.full(len(sources), self._units, edges.forward.dtype)
        for way in [edges] if edges.backward is edges.forward else [edges, edges.turned()]:
            check_joined(way, sinks, sources, values, joining_flows, self._whole.name)

    def _scene(self) -> NetworkScene:
        return self._scene_with("Global minimum cut", None)
