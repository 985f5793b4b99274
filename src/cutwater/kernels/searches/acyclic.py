"""Turns a pseudoflow into a flow without cycles (after Sleator and Tarjan).

``entering`` lists, for each node, the indices of the arcs into it. Amounts are 64-bit
integers or Python integers of any size; only the latter need the GIL.
"""

from __future__ import annotations

import cython

from cutwater.kernels.support.buffers import zero_bytes, zero_int32s

if not cython.compiled:
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.neighbours import Adjacency

    NEW: int
    OPEN: int
    DONE: int
    Amount: type


def cancel_cycles(entering: Adjacency, tails: Buffer, flows: Buffer, nodes: int) -> Buffer:
    """Search depth first against the flow, emptying one arc of each cycle met.

    Returns the nodes in an order in which all remaining flow goes forward.
    """
    result = zero_int32s(nodes)
    order = result
    path = zero_int32s(nodes)
    scanned = zero_int32s(nodes)  # How many of the node's arcs are done with.
    state = zero_bytes(nodes)
    steps = StepCounter()
    done = 0
    with cython.nogil(Amount is not object):
        for start in range(nodes):
            if state[start] == DONE:
                continue
            path[0], state[start] = start, OPEN
            depth = 0
            while depth >= 0:
                node = path[depth]
                slot = entering.first(node) + scanned[node]
                steps.add(2)
                if slot == entering.end(node):
                    order[done], state[node] = node, DONE
                    done += 1
                    depth -= 1
                    continue
                arc = entering.head(node, slot)
                tail = tails[arc]
                if state[tail] == DONE or flows[arc] == 0:
                    scanned[node] += 1
                elif state[tail] == NEW:
                    depth += 1
                    path[depth], state[tail] = tail, OPEN
                else:
                    least, emptied, first = flows[arc], depth, depth
                    while path[first] != tail:
                        first -= 1
                        arc = current_arc(entering, scanned, path[first])
                        if flows[arc] <= least:
                            least, emptied = flows[arc], first
                    for step in range(first, depth + 1):
                        arc = current_arc(entering, scanned, path[step])
                        flows[arc] = flows[arc] - least
                        if step > emptied:
                            state[path[step]] = NEW
                    steps.add(depth - first)
                    depth = emptied
    return result


def current_arc(entering: Adjacency, scanned: Buffer, node: int) -> int:
    return entering.head(node, entering.first(node) + scanned[node])


def return_deficits(
    entering: Adjacency, tails: Buffer, flows: Buffer, excess: Buffer, order: Buffer
) -> int:
    """Make each node with a deficit send less, which passes the deficit on with the flow."""
    steps = StepCounter()
    with cython.nogil(Amount is not object):
        for index in range(len(order)):
            node = order[index]
            for slot in range(entering.first(node), entering.end(node)):
                arc = entering.head(node, slot)
                if excess[tails[arc]] < 0:
                    withheld = min(flows[arc], -excess[tails[arc]])
                    flows[arc] = flows[arc] - withheld
                    excess[node] = excess[node] - withheld
                    excess[tails[arc]] = excess[tails[arc]] + withheld
            steps.add(1 + entering.end(node) - entering.first(node))
    return 0


def return_excess(
    entering: Adjacency, tails: Buffer, flows: Buffer, excess: Buffer, order: Buffer
) -> int:
    """Send positive excess back the way it came, through each node's arcs in their order."""
    steps = StepCounter()
    with cython.nogil(Amount is not object):
        for index in range(len(order) - 1, -1, -1):
            node = order[index]
            for slot in range(entering.first(node), entering.end(node)):
                if excess[node] <= 0:
                    break
                arc = entering.head(node, slot)
                returned = min(flows[arc], excess[node])
                flows[arc] = flows[arc] - returned
                excess[node] = excess[node] - returned
                excess[tails[arc]] = excess[tails[arc]] + returned
            steps.add(1 + entering.end(node) - entering.first(node))
    return 0
