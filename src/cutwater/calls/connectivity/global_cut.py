"""The weakest cut of a whole network."""

from __future__ import annotations

from cutwater.calls.connectivity.edge_cut import GlobalCut, edge_set_of
from cutwater.engine.cuts.connectivity import weakest_cut
from cutwater.errors import UnboundedError
from cutwater.model.graphs import is_graph
from cutwater.model.network import as_network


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
