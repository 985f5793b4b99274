"""The arcs and terminals of a network, as the kernels take them."""

from typing import NamedTuple

import numpy as np

from cutwater.kernels.arcs import select_arcs
from cutwater.results import Array


class Graph(NamedTuple):
    """32-bit arcs, and a byte for each node that says INNER, SOURCE or SINK."""

    tails: Array
    heads: Array
    role: Array

    def leaving(self, nodes: Array) -> Array:
        """The indices of the arcs from the marked nodes to the others."""
        return self._select(nodes, [[0, 0], [1, 0]])

    def touching(self, nodes: Array) -> Array:
        """The indices of the arcs with an end at a marked node."""
        return self._select(nodes, [[0, 1], [1, 1]])

    def _select(self, nodes: Array, wanted: list[list[int]]) -> Array:
        table = np.array(wanted, np.uint8)
        arcs: Array = select_arcs(self.tails, self.heads, nodes.view(np.uint8), table)
        return arcs


def net_inflow(nodes: int, tails: Array, heads: Array, flows: Array) -> Array:
    """What each node receives along these arcs, less what it sends."""
    balance = np.zeros(nodes, flows.dtype)
    np.add.at(balance, heads, flows)
    np.subtract.at(balance, tails, flows)
    return balance
