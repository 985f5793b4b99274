"""Moves small excesses and deficits to the roots of a search forest.

The forest's arcs have enough residual capacity for all these amounts together. ``merged[node]`` is
SOURCE if the node's root has a large excess, and SINK if its root has a large deficit.
``found_from[node]`` is the node's parent, or NONE.
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.exact_flows import ExactFlows
    from cutwater.kernels.topologies.lattice import Lattice
    from cutwater.kernels.topologies.neighbours import NONE, SOURCE
    from cutwater.kernels.topologies.terminals import capacity_of


def find_tree_arcs(
    exact: ExactFlows, capacities: Buffer, merged: Buffer, found_from: Buffer, above: int
) -> Buffer:
    """For each node, find an arc to or from its parent with a residual greater than ``above``.

    The entry is ``arc`` if the arc's flow is to rise, and ``~arc`` if its flow is to fall.
    """
    tree = result = zero_int32s(len(merged))
    with cython.nogil:
        for arc in range(exact.arcs):
            near, far = exact.tails[arc], exact.heads[arc]
            if merged[near] != SOURCE:
                near, far = far, near
            flow = exact.whole[arc]
            if found_from[far] == near and capacity_of(capacities, arc) - flow > above:
                tree[far] = arc
            elif found_from[near] == far and flow > above:
                tree[near] = ~arc
            exact.steps.add(1)
    return result


def drain_trees(
    exact: ExactFlows, merged: Buffer, found_from: Buffer, tree: Buffer, order: Buffer
) -> int:
    """Move each deficit in a SOURCE tree, and each excess in any other tree, to the tree's root.

    Amounts are rounded up to whole units, which moves less than one extra unit for each node.
    """
    with cython.nogil:
        for index in range(len(order) - 1, -1, -1):
            node = order[index]
            excess = exact.excess(node)
            units = exact.whole[excess]
            units = -units if merged[node] == SOURCE else units + exact.is_fine(excess)
            if units > 0 and found_from[node] != NONE:
                exact.hold_whole(units)
                if tree[node] >= 0:
                    exact.send(tree[node], 1)
                else:
                    exact.send(~tree[node], -1)
            exact.steps.add(2)
    return 0


def drain_lattice(
    graph: Lattice,
    order: Buffer,
    found_from: Buffer,
    forward: bool,
    above: int,
    slack: Buffer,
    flows: Buffer,
) -> int:
    """Cover each node's negative ``slack`` from its parent, and add what is moved to ``flows``.

    ``forward`` is the direction of the search that made the forest. Node numbers leave out the
    lattice's margin. ``flows`` has a row for each positive offset, and a column for each node.
    """
    steps, half = StepCounter(), graph.degree // 2
    with cython.nogil:
        for index in range(len(order) - 1, -1, -1):
            node = order[index]
            steps.add(graph.degree)
            if slack[node] >= 0 or found_from[node] == NONE:
                continue
            slack[found_from[node]] += slack[node]
            tail, head = found_from[node], node
            if not forward:
                tail, head = head, tail
            arc = 0
            while (
                graph.head(tail, arc) != head or graph.residual(graph.margin + tail, arc) <= above
            ):
                arc += 1
            if arc >= half:
                flows[arc - half, tail] -= slack[node]
            else:
                flows[graph.reverse(arc) - half, head] += slack[node]
    return 0
