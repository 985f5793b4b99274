"""A flow held in a forest, in which only the roots have an excess or a deficit.

If arcs have no limit, only the forest's arcs ever need to carry flow. The forest is then the whole
state, and nothing is stored for each arc. The two residuals of an arc with no limit add up to
``unlimited()``.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes

if not cython.compiled:
    from collections.abc import Callable
    from typing import TypeAlias

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter
    from cutwater.kernels.topologies.lattice import Lattice
    from cutwater.kernels.topologies.neighbours import NONE, Adjacency, OneWayStencil, unlimited
    from cutwater.kernels.topologies.residual import Residual

    Graph: TypeAlias = "OneWayStencil | Adjacency | Residual | Lattice"

LINKS = ("parent", "arc", "child", "after", "before", "current")
NODE = np.dtype([("amount", np.int64)] + [(link, np.int32) for link in LINKS])


class Forest:
    if not cython.compiled:
        is_root: Callable[[int], bool]
        attach: Callable[[int, int], None]
        detach: Callable[[int], None]

    def __init__(self, nodes: int) -> None:
        self.records = np.frombuffer(zero_bytes(nodes * NODE.itemsize), NODE)
        self.nodes: Buffer = self.records

    def __reduce__(self) -> tuple[object, ...]:
        return Forest, (len(self.records),), self.records

    def __setstate__(self, records: Buffer) -> None:
        self.records[:] = records

    def plant(self, excess: Buffer) -> int:
        """Make every node a root, with this excess."""
        steps = StepCounter()
        with cython.nogil:
            for node in range(len(excess)):
                self.nodes[node].amount = excess[node]
                self.nodes[node].parent = self.nodes[node].child = NONE
                steps.add(1)
        return 0

    def read_excess(self, excess: Buffer) -> int:
        with cython.nogil:
            for node in range(len(excess)):
                excess[node] = self.nodes[node].amount if self.is_root(node) else 0
        return 0

    def surplus(self) -> int:
        """The sum of the positive excesses."""
        total = 0
        with cython.nogil:
            for node in range(len(self.nodes)):
                total += max(self.nodes[node].amount, 0) if self.is_root(node) else 0
        return total

    def sent(self) -> Buffer:
        """The flow from each node to its parent, negative if the node receives flow.

        Valid only if the arcs have no limit.
        """
        residual = np.where(self.records["parent"] == NONE, 0, self.records["amount"])
        return np.where(residual > unlimited() // 2, unlimited() - residual, -residual)
