"""Splits a flow without cycles into paths. Each path empties an arc, so there are few.

The time is linear in the arcs and in the total length of the paths.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_int32s

if not cython.compiled:
    from typing import Any

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.exact_flows import ExactFlows
    from cutwater.kernels.topologies.neighbours import NONE, Adjacency


def split_into_paths(
    exact: ExactFlows, leaving: Adjacency, first_arcs: Buffer
) -> tuple[Buffer, list[int], list[Any]]:
    """Use up the flows in paths that begin with each of ``first_arcs`` in turn.

    ``leaving`` lists the indices of each node's arcs. Returns the nodes of all paths end to
    end, the index at which each path ends, and each path's amount.
    """
    count = len(exact.role)
    visited = nodes = np.empty(count + 1 + len(leaving.heads), np.int32)
    walk, current, scanned = zero_int32s(count), zero_int32s(count), zero_int32s(count)
    for node in range(count):
        current[node] = next_arc(exact, leaving, scanned, node)
    ends: list[int] = []
    amounts: list[Any] = []
    end = 0
    for index in range(len(first_arcs)):
        while exact.sign(first_arcs[index]):
            if end + count + 1 > len(visited):
                visited = nodes = np.concatenate((nodes, np.empty_like(nodes)))
            arc = least = first_arcs[index]
            visited[end], length = exact.tails[arc], 0
            while arc != NONE:
                walk[length], length = arc, length + 1
                least = arc if exact.is_less(arc, least) else least
                visited[end + length] = node = exact.heads[arc]
                arc = current[node]
            exact.hold(least, 1)
            for step in range(length):
                exact.add(walk[step], -1)
                if step and not exact.sign(walk[step]):
                    node = visited[end + step]
                    current[node] = next_arc(exact, leaving, scanned, node)
            end += length + 1
            ends.append(end)
            amounts.append(exact.amount_held())
            exact.steps.add(8 * length)
    return nodes[:end], ends, amounts


def next_arc(exact: ExactFlows, leaving: Adjacency, scanned: Buffer, node: int) -> int:
    """The first arc out of the node that still has flow, or NONE. ``scanned`` counts the others."""
    for slot in range(leaving.first(node) + scanned[node], leaving.end(node)):
        if exact.sign(leaving.head(node, slot)):
            return leaving.head(node, slot)
        scanned[node] += 1
    return NONE


def cut_up(items: list[Any], picks: Buffer, ends: Buffer) -> list[list[Any]]:
    """Cut ``items[picks]`` into lists that end at ``ends``. The lists share the items' objects."""
    lists, start, steps = [], 0, StepCounter()
    for index in range(len(ends)):
        part = [None] * (ends[index] - start)
        for place in range(len(part)):
            part[place] = items[picks[start + place]]
        lists.append(part)
        start = ends[index]
        steps.add(8 * len(part))
    return lists
