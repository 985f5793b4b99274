"""Turns a pseudoflow into a flow without cycles, and splits such a flow into paths."""

from typing import Any

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.engine.flow.arc_list import NOTHING, ArcList, net_inflow
from cutwater.kernels.searches.acyclic import Settling
from cutwater.kernels.searches.paths import split_into_paths
from cutwater.kernels.topologies.exact_flows import ExactFlows
from cutwater.kernels.topologies.neighbours import INNER, SINK, SOURCE, group
from cutwater.results import Array


def exact_flows_of(arcs: ArcList, flows: Array) -> ExactFlows:
    """Build ``ExactFlows`` from integer flows, computing the excess at each inner node."""
    excess = net_inflow(len(arcs.role), arcs.tails, arcs.heads, flows)
    return ExactFlows(*arcs, flows, np.where(arcs.role == INNER, excess, 0), None)


def settle(arcs: ArcList, exact: ExactFlows) -> Array:
    """Turn a pseudoflow into a flow without cycles, in place.

    Excesses and deficits are removed by lowering flows, on earlier arcs first. Returns the
    nodes in a topological order of the flow.
    """
    used, nodes = exact.used_arcs(), len(arcs.role)
    tails, heads = arcs.tails[used], arcs.heads[used]
    entering = group(nodes, heads, used)
    has_deficits = exact.wholes[len(arcs.tails) : -1].min(initial=0) < 0
    settling = Settling(exact, entering, group(nodes, tails, used) if has_deficits else entering)
    del used, tails, heads
    settling.run()
    return np.asarray(settling.order)


def split(arcs: ArcList, flows: Claimed) -> tuple[Array, list[int], list[Any]]:
    """Split a flow without cycles into paths, in the order of their first arcs.

    Returns the nodes of all the paths in one array, the place where each path ends in it, and the
    numerator of each path's amount.
    """
    nodes = len(arcs.role)
    unit = flows.unit if len(flows.at) or flows.unit != 1 else None
    # Calling every node a sink stops ``ExactFlows`` from tracking excesses, which are not needed.
    exact = ExactFlows(
        arcs.tails, arcs.heads, np.full(nodes, SINK, np.uint8), flows.whole, NOTHING, unit
    )
    exact.send_each(flows.at, flows.fine.tolist())
    used = exact.used_arcs()
    tails = arcs.tails[used]
    return split_into_paths(exact, group(nodes, tails, used), used[arcs.role[tails] == SOURCE])
