"""The topology of any network: a list of arcs, and which nodes are terminals."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.kernels.searches.arcs import select_arcs
from cutwater.kernels.searches.spanning import span
from cutwater.kernels.topologies.neighbours import SINK, SOURCE, Adjacency, group
from cutwater.results import Array

NOTHING = np.empty(0, np.int32)  # Passed to a kernel in place of an optional array.
_LEAVING = np.array([[0, 0], [1, 0]], np.uint8)
_TOUCHING = np.array([[0, 1], [1, 1]], np.uint8)
_BETWEEN = np.array([[0, 0, 0], [0, 0, 1], [0, 0, 0]], np.uint8)
_ON_ONE_SIDE = np.array([[1, 0], [0, 1]], np.uint8)
_WITHIN = np.array([[0, 0], [0, 1]], np.uint8)


class ArcList(NamedTuple):
    """The 32-bit ends of each arc, and each node's ``role``: INNER, SOURCE or SINK."""

    tails: Array
    heads: Array
    role: Array

    def leaving(self, nodes: Array) -> Array:
        """The indices of the arcs from the marked nodes to the others."""
        return self._select(nodes, _LEAVING)

    def touching(self, nodes: Array) -> Array:
        """The indices of the arcs with an end at a marked node."""
        return self._select(nodes, _TOUCHING)

    def between(self, tails: Array, heads: Array) -> Array:
        """The indices of the arcs from one set of marked nodes to a disjoint set."""
        return self._select(tails + 2 * heads.view(np.uint8), _BETWEEN)

    def on_one_side(self, nodes: Array) -> Array:
        """The indices of the arcs whose ends are both marked, or both not."""
        return self._select(nodes, _ON_ONE_SIDE)

    def picked(self, arcs: Array) -> ArcList:
        return ArcList(self.tails.take(arcs), self.heads.take(arcs), self.role)

    def within(self, nodes: Array) -> Array:
        """The indices of the arcs between marked nodes."""
        return self._select(nodes, _WITHIN)

    def with_terminals(self, nodes: Array, is_fed: Array) -> ArcList:
        """Add a new source and sink, and an arc for each of ``nodes``, after the other arcs.

        The arc comes from the source where ``is_fed``, and otherwise goes to the sink. All the old
        nodes become inner ones.
        """
        source = len(self.role)
        return ArcList(
            np.concatenate((self.tails, np.where(is_fed, source, nodes)), dtype=np.int32),
            np.concatenate((self.heads, np.where(is_fed, nodes, source + 1)), dtype=np.int32),
            np.append(np.zeros(source, np.uint8), np.array([SOURCE, SINK], np.uint8)),
        )

    def _select(self, nodes: Array, wanted: Array) -> Array:
        """The indices of the arcs for which ``wanted[nodes[tail]][nodes[head]]`` is 1."""
        arcs: Array = select_arcs(self.tails, self.heads, nodes.view(np.uint8), wanted)
        return arcs


def at_both_ends(nodes: int, tails: Array, heads: Array, arcs: Array) -> Adjacency:
    """List each of these arcs, by its index, at both of its ends."""
    ends = np.concatenate((tails[arcs], heads[arcs]))
    return group(nodes, ends, np.concatenate((arcs, arcs), dtype=np.int32))


def forest_of(nodes: int, tails: Array, heads: Array, arcs: Array) -> tuple[Array, Array]:
    """Find a spanning forest of these arcs.

    Returns all nodes but the roots, with parents first, and the arc from each node to its parent.
    """
    order, via = span(at_both_ends(nodes, tails, heads, arcs), tails, heads, nodes)
    return np.asarray(order), np.asarray(via)


def net_inflow(nodes: int, tails: Array, heads: Array, flows: Array) -> Array:
    """What each node receives along these arcs, less what it sends."""
    balance = np.zeros(nodes, flows.dtype)
    np.add.at(balance, heads, flows)
    np.subtract.at(balance, tails, flows)
    return balance
