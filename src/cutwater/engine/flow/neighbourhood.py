"""The priced pairs of neighbours in a grid or a network, for labelling and denoising.

``ListedPairs`` stores a network's pairs. ``GridPairs`` has the same methods for a grid. It lists
its pairs only on demand, because a list takes more memory than a lattice.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from cutwater.engine.flow.links import Links, lattice_of_steps
from cutwater.engine.flow.network_state import ResidualState, lattice_state, unit_graph
from cutwater.engine.flow.problem import Problem
from cutwater.exact.amounts import Amounts
from cutwater.exact.combining import concatenate
from cutwater.geometry import windows
from cutwater.results import Array


class ListedPairs(NamedTuple):
    """The pairs ``(ones[i], others[i])``, in which ``ones[i]`` is the lower node.

    ``prices`` apply from ``ones`` to ``others``, and ``backward`` the other way. If ``backward`` is
    None, ``prices`` apply both ways. The pairs must be sorted before a state is made from them.
    """

    nodes: int
    ones: Array
    others: Array
    prices: Amounts
    backward: Amounts | None

    def both_ways(self) -> tuple[Amounts, Amounts]:
        return self.prices, self.backward or self.prices

    def is_even(self) -> bool:
        """Whether one price was given for both ways."""
        return self.backward is None

    def tables(self) -> list[Amounts]:
        """The tables of forward prices. A network has one, and a grid has one for each link."""
        return [self.prices]

    def most_neighbours(self) -> int:
        return int(np.bincount(np.append(self.ones, self.others)).max(initial=0))

    def listed(self, keeps: Callable[[Array, Array], Array], marks: Array) -> ListedPairs:
        """The pairs for which ``keeps`` holds, given the marks of their two ends."""
        some = np.flatnonzero(keeps(marks[self.ones], marks[self.others]))
        back = self.backward and self.backward[some]
        return ListedPairs(self.nodes, self.ones[some], self.others[some], self.prices[some], back)

    def in_order(self, units_of: Callable[[Amounts], Array]) -> Array:
        """The prices forward as 32-bit units, in the order in which the state lists its arcs."""
        return units_of(self.prices).astype(np.int32)

    def state(self, ceiling: int) -> ResidualState:
        """A graph with an arc each way for each pair, whose residuals are yet to be set."""
        return self.listed_state(ceiling)[0]

    def listed_state(self, ceiling: int) -> tuple[ResidualState, ListedPairs, Array]:
        """Return an empty state, the list of all pairs, and each pair's arc in the graph."""
        count = len(self.ones)
        graph, arcs = unit_graph(self.nodes, self.ones, self.others, np.ones(count, bool), ceiling)
        balance, size = np.zeros(self.nodes, np.int64), self.nodes + 2 * count
        return ResidualState(Problem(None), graph, balance, slice(0, None), size, None), self, arcs


class GridPairs(NamedTuple):
    """The pairs that a grid's links join. The grid must have at least one link."""

    grid: Links

    @property
    def nodes(self) -> int:
        return self.grid.cells

    def is_even(self) -> bool:
        return all(link.forward is link.backward for link in self.grid.links)

    def tables(self) -> list[Amounts]:
        return [link.forward for link in self.grid.links]

    def most_neighbours(self) -> int:
        return 2 * len(self.grid.links)

    def listed(self, keeps: Callable[[Array, Array], Array], marks: Array) -> ListedPairs:
        grid, marks, ones = self.grid, marks.reshape(self.grid.shape), []
        for link in grid.links:
            here, there = windows(grid.shape, link.offset)
            is_kept = np.zeros(grid.shape, bool)
            is_kept[here] = keeps(marks[here], marks[there])
            ones.append(np.flatnonzero(is_kept).astype(np.int32))
        return self._list(ones, lambda index, way: grid.prices_at(index, ones[index], way))

    def in_order(self, units_of: Callable[[Amounts], Array]) -> Array:
        shape, links = self.grid.shape, self.grid.links
        units = np.zeros((*shape, len(links)), np.int32)
        for index, link in enumerate(links):
            units[windows(shape, link.offset)[0]][..., index] = units_of(link.forward)
        return units.ravel()

    def state(self, ceiling: int) -> ResidualState:
        lattice = lattice_of_steps(self.nodes, self.grid.steps(), ceiling)
        return lattice_state(lattice, np.zeros(len(lattice.table()), np.int64))

    def listed_state(self, ceiling: int) -> tuple[ResidualState, ListedPairs, Array]:
        shape, links = self.grid.shape, self.grid.links
        cells = np.arange(self.nodes, dtype=np.int32).reshape(shape)
        ones = [cells[windows(shape, link.offset)[0]] for link in links]

        def prices(index: int, is_forward: bool) -> Amounts:
            table = links[index].forward if is_forward else links[index].backward
            return table.broadcast(ones[index].shape).ravel()

        arcs = np.arange(len(links), 2 * len(links), dtype=np.int32).repeat([o.size for o in ones])
        return self.state(ceiling), self._list(ones, prices), arcs

    def _list(self, ones: list[Array], prices: Callable[[int, bool], Amounts]) -> ListedPairs:
        def joined(is_forward: bool) -> Amounts:
            return concatenate(*(prices(index, is_forward) for index in range(len(ones))))

        others = [cells + step for cells, step in zip(ones, self.grid.steps(), strict=True)]
        firsts, seconds = (np.concatenate(ends, axis=None) for ends in (ones, others))
        back = None if self.is_even() else joined(False)
        return ListedPairs(self.nodes, firsts, seconds, joined(True), back)


Neighbourhood = ListedPairs | GridPairs
