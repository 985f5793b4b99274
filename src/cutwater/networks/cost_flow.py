"""The cheapest flow that meets supplies, and the cheapest of the maximum flows."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import numpy as np

from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Number
from cutwater.inputs.graphs import cost_attribute, forbid_unread_costs, is_graph
from cutwater.inputs.supplies import read_supplies
from cutwater.networks.cost_results import (
    MinCostFlow,
    MinCostMaxFlow,
    solve_supplies,
    solve_terminals,
)
from cutwater.networks.instance import Instance
from cutwater.networks.network import Network, arcs_of, as_network
from cutwater.results import Array

if TYPE_CHECKING:
    from cutwater.inputs.arcs import Edge
    from cutwater.inputs.graphs import Graph
    from cutwater.networks.network import GraphNetwork, NamedNetwork


@overload
def min_cost_flow(  # type: ignore[overload-overlap]
    net: NamedNetwork, supplies: object = None, *, partial: bool = False
) -> MinCostFlow[Array, dict[Any, Number]]: ...
@overload
def min_cost_flow(  # type: ignore[overload-overlap]
    net: GraphNetwork | Graph, supplies: object = None, *, partial: bool = False
) -> MinCostFlow[dict[Edge, Number], dict[Any, Number]]: ...
@overload
def min_cost_flow(
    net: object, supplies: object = None, *, partial: bool = False
) -> MinCostFlow[Array, Array]: ...
def min_cost_flow(net: object, supplies: object = None, *, partial: bool = False) -> MinCostFlow:
    """The cheapest flow in which each node sends its supply, or receives it if that is negative.

    ``supplies`` is an array or a mapping, and adds up to 0. A NetworkX graph may hold them itself,
    as the ``demand`` of its nodes. If the network has no costs, any flow that fits will do. If none
    fits, ``InfeasibleError`` names the nodes and the bounds at fault.

    With ``partial``, supplies and demands are upper limits, and need not add up to 0. As much as
    possible is then shipped, at the least cost.

    ``net`` is as for ``max_flow``. Returns a ``MinCostFlow``. Raises ``InputError`` for a bad
    argument, and ``UnboundedError`` for a negative cycle of infinite arcs. Time: it has no
    polynomial bound, but is usually below quadratic.

    >>> net = Network([0, 0, 1], [1, 2, 2], capacities=[3, 9, 9], costs=[1, 5, 1])
    >>> best = min_cost_flow(net, {0: 4, 2: -4})
    >>> best.cost, best.flows.tolist(), best.prices.tolist()
    (11, [3, 1, 3], [0, 4, 5])
    """
    if not isinstance(partial, bool | np.bool_):
        raise InputError(f"partial must be True or False, not {shown(partial)}")
    network = _with_costs(net)
    return solve_supplies(network, read_supplies(arcs_of(network), supplies), partial)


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
    """The cheapest of the maximum flows. Arguments are as for ``max_flow``.

    Returns a ``MinCostMaxFlow``. Raises what ``max_flow`` and ``min_cost_flow`` do. Time: that of
    the two together.

    >>> net = Network([0, 1, 1], [1, 2, 2], capacities=[3, 2, 2], costs=[0, 7, 1])
    >>> best = min_cost_max_flow(net, source=0, sink=2)
    >>> best.value, best.cost, best.flows.tolist()
    (3, 9, [3, 1, 2])
    """
    instance = Instance.of(_with_costs(net), source, sink)
    _forbid_demands(instance)
    return solve_terminals(instance)


def _with_costs(net: object) -> Network:
    if is_graph(net):
        return Network.from_networkx(net, costs=cost_attribute(net))
    network = as_network(net)
    forbid_unread_costs(arcs_of(network))
    return network


def _forbid_demands(instance: Instance) -> None:
    """The call decides what the terminals send, and every other node must pass on all it gets."""
    demands = read_supplies(instance.arcs, None).values != 0
    demands[instance.sources] = demands[instance.sinks] = False
    if demands.any():
        raise InputError(
            f"node {shown(instance.arcs.name(int(np.argmax(demands))))} has a demand or a supply, "
            "which a maximum flow would not meet: use min_cost_flow, or delete the attribute"
        )
