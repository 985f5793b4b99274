"""Reads a graph that has been denoised in whole units, by linear passes that list no pairs.

``levels`` has an entry for each of the problem's nodes, which the graph numbers from ``first``.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.grouping import unite
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Network, set_pair

    NAN: float
    fabs: Callable[[float], float]


def fill_pairs(
    graph: Network, ones: Buffer, arcs: Buffer, forward: Buffer, backward: Buffer
) -> int:
    with cython.nogil:
        for pair in range(len(forward)):
            set_pair(graph, ones[pair], arcs[pair], forward[pair], backward[pair])
    return 0


def subtract_residuals(graph: Network, ones: Buffer, arcs: Buffer, amounts: Buffer) -> int:
    with cython.nogil:
        for pair in range(len(amounts)):
            amounts[pair] -= graph.residual(ones[pair], arcs[pair])
    return 0


def blank_unsettled(graph: Network, levels: Buffer, kept: Buffer, first: int, least: float) -> int:
    """Write NaN to ``kept`` at each node with a residual arc that drops by more than ``least``."""
    steps = StepCounter()
    with cython.nogil:
        for node in range(len(levels)):
            for arc in range(graph.first(first + node), graph.end(first + node)):
                if (
                    graph.is_open(first + node, arc)
                    and levels[node] - levels[graph.head(first + node, arc) - first] > least
                ):
                    kept[node] = NAN
            steps.add(1)
    return 0


def basins(graph: Network, levels: Buffer, first: int, least: float) -> tuple[Buffer, int]:
    """Number the components of the arcs whose ends do not differ by more than ``least``."""
    root, steps = np.arange(len(levels), dtype=np.int32), StepCounter()
    with cython.nogil:
        for node in range(len(levels)):
            for arc in range(graph.first(first + node), graph.end(first + node)):
                other = graph.head(first + node, arc) - first
                if 0 <= other < node and not fabs(levels[node] - levels[other]) > least:
                    unite(cython.address(root[0]), node, other)
            steps.add(1)
    return numbered(root)


def groups(
    graph: Network, levels: Buffer, first: int, basin: Buffer, margins: Buffer
) -> tuple[Buffer, int]:
    """Number the components of the level pairs whose room both ways exceeds their margin."""
    root, steps = np.arange(len(levels), dtype=np.int32), StepCounter()
    with cython.nogil:
        for node in range(len(levels)):
            for arc in range(graph.first(first + node), graph.end(first + node)):
                other = graph.head(first + node, arc) - first
                if 0 <= other < node and levels[node] == levels[other]:
                    room = graph.residual(first + other, graph.reverse(arc))
                    if min(room, graph.residual(first + node, arc)) > margins[basin[node]]:
                        unite(cython.address(root[0]), node, other)
            steps.add(1)
    return numbered(root)


def components(nodes: int, ones: Buffer, others: Buffer) -> tuple[Buffer, int]:
    """Number the components of some pairs."""
    root = np.arange(nodes, dtype=np.int32)
    with cython.nogil:
        for pair in range(len(ones)):
            unite(cython.address(root[0]), ones[pair], others[pair])
    return numbered(root)


def numbered(root: Buffer) -> tuple[Buffer, int]:
    """Replace each node's parent by the number of its set. Also returns how many there are."""
    count = 0
    with cython.nogil:
        for node in range(len(root)):
            is_root = root[node] == node
            root[node] = count if is_root else root[root[node]]
            count += is_root
    return np.asarray(root), count
