"""All the minimum cuts: they are the closed sets of the residual network (Picard and Queyranne)."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from cutwater.engine.flow.arc_list import NOTHING, ArcList
from cutwater.kernels.searches.components import strong_components
from cutwater.kernels.searches.reach import reach
from cutwater.kernels.topologies.neighbours import SINK, SOURCE, Adjacency, group
from cutwater.results import Array


class AllCuts:
    """All the minimum cuts of a network, found from one maximum flow.

    ``has_room`` marks the arcs below their capacity, and ``can_return`` marks those above their
    lower bound.
    """

    def __init__(self, arcs: ArcList, has_room: Array, can_return: Array) -> None:
        self.arcs, self.has_room, self.can_return = arcs, has_room, can_return
        nodes = len(arcs.role)
        self.tails = np.append(arcs.tails[has_room], arcs.heads[can_return])
        self.heads = np.append(arcs.heads[has_room], arcs.tails[can_return])
        self.graph = group(nodes, self.tails, self.heads)
        self.always_in, self.always_out = arcs.role == SOURCE, arcs.role == SINK
        _spread(self.graph, self.always_in)
        _spread(group(nodes, self.heads, self.tails), self.always_out)
        self.component = strong_components(self.graph, nodes)

    def in_every_cut(self) -> Array:
        """Mark the arcs that every minimum cut crosses."""
        marks: Array = self.always_in[self.arcs.tails] & self.always_out[self.arcs.heads]
        return marks

    def in_some_cut(self, is_asked: Array) -> Array:
        """Mark the arcs among ``is_asked`` that some minimum cut crosses.

        A full arc is in some minimum cut unless residual arcs lead from its tail to its head.
        """
        tails, heads, role = self.arcs
        marks: Array = is_asked & ~self.has_room & ~self.always_out[tails] & ~self.always_in[heads]
        marks &= self.component[tails] != self.component[heads]
        # An arc that can return flow leads back from its head to its tail. As the two are in
        # different components, no path then leads forward. Only an arc at its lower bound needs a
        # search.
        for arc in np.flatnonzero(
            marks & ~self.can_return & (self.component[tails] > self.component[heads])
        ):
            marks[arc] = not _spread(self.graph, np.arange(len(role)) == tails[arc])[heads[arc]]
        return marks

    def source_sides(self) -> Iterator[Array]:
        """Yield the source side of each minimum cut, starting with the smallest.

        Each step adds the last strong component that can join, and drops all later ones.
        """
        is_free = np.zeros(len(self.component), bool)
        is_free[self.component[~self.always_in & ~self.always_out]] = True
        tails, heads = self.component[self.tails], self.component[self.heads]
        between = is_free[tails] & is_free[heads] & (tails != heads)
        tails, heads, taken = tails[between], heads[between], np.zeros_like(is_free)
        while True:
            yield self.always_in | taken[self.component]
            can_join = is_free & ~taken
            can_join[tails[~taken[heads]]] = False
            if not can_join.any():
                return
            last = np.flatnonzero(can_join)[-1]
            taken[last], taken[last + 1 :] = True, False


def _spread(graph: Adjacency, marks: Array) -> Array:
    """Extend ``marks``, in place, to every node that a marked node reaches."""
    reach(graph, None, marks.view(np.uint8), True, 0, NOTHING)
    return marks
