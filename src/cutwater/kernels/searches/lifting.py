"""Passes small imbalances to the roots of a search forest whose arcs have room for them all.

``merged`` says for each node whether it hangs from a large excess (SOURCE), from a large deficit
(SINK), or from neither. ``found_from`` is its parent, or NONE.
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.ledger import Ledger
    from cutwater.kernels.topologies.neighbours import NONE, SOURCE
    from cutwater.kernels.topologies.terminals import capacity_of


def find_tree_arcs(
    ledger: Ledger, capacities: Buffer, merged: Buffer, found_from: Buffer, above: int
) -> Buffer:
    """For each node, an arc to or from its parent that can take more than ``above``.

    It is given as ``~arc`` if it does so by carrying less.
    """
    tree = result = zero_int32s(len(merged))
    with cython.nogil:
        for arc in range(ledger.arcs):
            near, far = ledger.tails[arc], ledger.heads[arc]
            if merged[near] != SOURCE:
                near, far = far, near
            flow = ledger.whole[arc]
            if found_from[far] == near and capacity_of(capacities, arc) - flow > above:
                tree[far] = arc
            elif found_from[near] == far and flow > above:
                tree[near] = ~arc
            ledger.steps.add(1)
    return result


def drain_trees(
    ledger: Ledger, merged: Buffer, found_from: Buffer, tree: Buffer, order: Buffer
) -> int:
    """Leave no deficit among the nodes that hang from an excess, and no excess among the others.

    Amounts are rounded up to whole units, which moves less than one unit more for each node.
    """
    with cython.nogil:
        for index in range(len(order) - 1, -1, -1):
            node = order[index]
            excess = ledger.excess(node)
            units = ledger.whole[excess]
            units = -units if merged[node] == SOURCE else units + ledger.is_fine(excess)
            if units > 0 and found_from[node] != NONE:
                ledger.hold_whole(units)
                if tree[node] >= 0:
                    ledger.send(tree[node], 1)
                else:
                    ledger.send(~tree[node], -1)
            ledger.steps.add(2)
    return 0
