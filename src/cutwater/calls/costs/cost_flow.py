"""The cheapest flow that meets supplies, and the cheapest of the maximum flows."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from cutwater.calls.costs.cost_results import (
    MinCostFlow,
    MinCostMaxFlow,
    solve_supplies,
    solve_terminals,
)
from cutwater.calls.flows.instance import Instance
from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Number
from cutwater.inputs.arrays import require_flag
from cutwater.model.leftovers import read_leftover_costs
from cutwater.model.network import arcs_of, as_network_with_costs
from cutwater.model.supplies import read_supplies
from cutwater.results import Array

if TYPE_CHECKING:
    from cutwater.model.arcs import Edge
    from cutwater.model.graphs import Graph
    from cutwater.model.network import GraphNetwork, NamedNetwork


@overload
def min_cost_flow(  # type: ignore[overload-overlap]
    net: NamedNetwork,
    supplies: object = None,
    *,
    partial: bool = False,
    unused_cost: object = ...,
    unmet_cost: object = ...,
) -> MinCostFlow[Array, dict[Any, Number]]: ...
@overload
def min_cost_flow(  # type: ignore[overload-overlap]
    net: GraphNetwork | Graph,
    supplies: object = None,
    *,
    partial: bool = False,
    unused_cost: object = ...,
    unmet_cost: object = ...,
) -> MinCostFlow[dict[Edge, Number], dict[Any, Number]]: ...
@overload
def min_cost_flow(
    net: object,
    supplies: object = None,
    *,
    partial: bool = False,
    unused_cost: object = ...,
    unmet_cost: object = ...,
) -> MinCostFlow[Array, Array]: ...
def min_cost_flow(
    net: object,
    supplies: object = None,
    *,
    partial: bool = False,
    unused_cost: object = math.inf,
    unmet_cost: object = math.inf,
) -> MinCostFlow:
    """Find the cheapest flow that ships every supply and meets every demand.

    - ``net``: a ``Network`` with ``costs``, a table with the headings ``from``, ``to`` and
      ``cost``, or a NetworkX graph with its costs in the edge attribute ``weight``. To find any
      flow that meets the demands, give the network ``costs=0``.
    - ``supplies``: what each node must send, as an array or as a mapping from some nodes. A
      negative supply is a demand. By default, the supplies come from the node attributes ``demand``
      and ``supply`` of a NetworkX graph, and are otherwise all 0. They must add up to 0, unless you
      pass one of the arguments below.
    - ``partial``: if True, supplies and demands are upper limits. As much as possible is then
      shipped, at the least cost. It cannot be combined with the next two.
    - ``unused_cost``: the cost of each unit of supply that is not shipped. With 0, supplies are
      upper limits. A negative cost is a salvage value.
    - ``unmet_cost``: the cost of each unit of demand that is not met.

    ``unused_cost`` and ``unmet_cost`` are each one number for all nodes, an array, or a mapping
    from some nodes. The default, also for a node that a mapping leaves out, is infinity. It means
    that nothing may be left over.

    Returns a ``MinCostFlow``.

    Raises ``InputError`` for a bad argument. Raises ``InfeasibleError``, which names the nodes and
    bounds at fault, if no flow meets the supplies and bounds. Raises ``UnboundedError`` if a cycle
    of unlimited arcs has a negative cost.

    Time: usually less than quadratic, but there is no polynomial bound on the worst case.

    >>> net = Network([0, 0, 1], [1, 2, 2], capacities=[3, 9, 9], costs=[1, 5, 1])
    >>> best = min_cost_flow(net, {0: 4, 2: -4})
    >>> best.cost, best.flows.tolist(), best.prices.tolist()
    (11, [3, 1, 3], [0, 4, 5])
    >>> short = min_cost_flow(net, {0: 9, 2: -4}, unused_cost=0, unmet_cost=3)
    >>> short.cost, short.unmet.tolist()
    (9, [0, 0, 1])
    """
    require_flag(partial, "partial")
    network = as_network_with_costs(net)
    arcs = arcs_of(network)
    if supplies is None and arcs.extras.refusal_of_supplies:
        raise InputError(arcs.extras.refusal_of_supplies)
    stated, nodes = read_supplies(arcs, supplies), arcs.index
    leftover_costs = read_leftover_costs(nodes, nodes, unused_cost, unmet_cost, partial)
    return solve_supplies(network, stated, partial, leftover_costs)


@overload
def min_cost_max_flow(  # type: ignore[overload-overlap]
    net: NamedNetwork, source: object, sink: object
) -> MinCostMaxFlow[Array, dict[Any, Number]]: ...
@overload
def min_cost_max_flow(  # type: ignore[overload-overlap]
    net: GraphNetwork | Graph, source: object, sink: object
) -> MinCostMaxFlow[dict[Edge, Number], dict[Any, Number]]: ...
@overload
def min_cost_max_flow(
    net: object, source: object, sink: object
) -> MinCostMaxFlow[Array, Array]: ...
def min_cost_max_flow(net: object, source: object, sink: object) -> MinCostMaxFlow:
    """Find the cheapest of all the maximum flows from ``source`` to ``sink``.

    - ``net``: a network with costs, as for ``min_cost_flow``.
    - ``source``, ``sink``: each is one node, or a list of nodes.

    Returns a ``MinCostMaxFlow``.

    Raises the same errors as ``max_flow`` and ``min_cost_flow``.

    Time: one ``max_flow`` and one ``min_cost_flow``.

    >>> net = Network([0, 1, 1], [1, 2, 2], capacities=[3, 2, 2], costs=[0, 7, 1])
    >>> best = min_cost_max_flow(net, source=0, sink=2)
    >>> best.value, best.cost, best.flows.tolist()
    (3, 9, [3, 1, 2])
    """
    instance = Instance.of(as_network_with_costs(net), source, sink)
    _forbid_demands(instance)
    return solve_terminals(instance)


def _forbid_demands(instance: Instance) -> None:
    """Refuse a supply or a demand at any node that is neither a source nor a sink."""
    demands = read_supplies(instance.arcs, None).values != 0
    demands[instance.sources] = demands[instance.sinks] = False
    if demands.any():
        raise InputError(
            f"node {shown(instance.arcs.name(int(np.argmax(demands))))} has a demand or a supply, "
            "which a maximum flow would not meet: use min_cost_flow, or delete the attribute"
        )
