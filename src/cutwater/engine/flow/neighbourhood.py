"""Pairs of neighbours with a price on each, from a grid or a network, and a graph to hold them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.engine.flow.links import Links, lattice_of_steps
from cutwater.engine.flow.problem import Problem
from cutwater.engine.flow.residual_state import ResidualState, lattice_state
from cutwater.exact.amounts import Amounts, zeros
from cutwater.exact.combining import concatenate
from cutwater.kernels.topologies.residual import Residual
from cutwater.proofs.grid import windows
from cutwater.results import Array


class Neighbourhood(NamedTuple):
    """``prices`` lead from the ones to the others. With no ``backward``, they hold both ways.

    For a grid, the pairs go by links, and ``runs`` has each link's flat offset and its count.
    """

    nodes: int
    ones: Array
    others: Array
    prices: Amounts
    backward: Amounts | None
    runs: list[tuple[int, int]] | None = None

    @classmethod
    def of_grid(cls, grid: Links) -> Neighbourhood:
        cells = np.arange(grid.cells, dtype=np.int32).reshape(grid.shape)
        ones, others, prices, runs = [cells[:0]], [cells[:0]], [zeros(0)], []
        returns = [zeros(0)]
        for (offset, forward, backward), step in zip(grid.links, grid.steps(), strict=True):
            here, there = (cells[window] for window in windows(grid.shape, offset))
            ones.append(here)
            others.append(there)
            prices.append(forward.broadcast(here.shape).ravel())
            returns.append(backward.broadcast(here.shape))
            runs.append((step, here.size))
        firsts, seconds = (np.concatenate(parts, axis=None) for parts in (ones, others))
        is_even = all(link.forward is link.backward for link in grid.links)
        back = None if is_even else concatenate(*map(Amounts.ravel, returns))
        return cls(grid.cells, firsts, seconds, concatenate(*prices), back, runs or None)

    def both_ways(self) -> tuple[Amounts, Amounts]:
        return self.prices, self.backward or self.prices

    def most_neighbours(self) -> int:
        if self.runs:
            return 2 * len(self.runs)
        return int(np.bincount(np.append(self.ones, self.others)).max(initial=0))

    def state(self, ceiling: int) -> tuple[ResidualState, Array]:
        """A graph with an arc each way for each pair, whose residuals are yet to be set.

        With it come three rows: its numbers for the two ends of each pair, and the arc between.
        """
        count = len(self.ones)
        if self.runs:
            steps, counts = zip(*self.runs, strict=True)
            lattice = lattice_of_steps(self.nodes, list(steps), ceiling)
            state = lattice_state(lattice, np.zeros(len(lattice.table()), np.int64))
            arcs = np.arange(len(steps), 2 * len(steps), dtype=np.int32).repeat(counts)
        else:
            graph, arcs = Residual(self.nodes, 2 * count, ceiling), np.empty(count, np.int32)
            degrees = [np.bincount(ends, minlength=self.nodes) for ends in (self.ones, self.others)]
            graph.make_room(np.stack(degrees, axis=1, dtype=np.int32).ravel(), False)
            role = np.zeros(self.nodes, np.uint8)
            graph.insert(self.ones, self.others, np.ones(count, np.int32), role, False, arcs)
            balance, size = np.zeros(self.nodes, np.int64), self.nodes + 2 * count
            state = ResidualState(Problem(None), graph, balance, slice(0, None), size, None)
        return state, np.stack((state.numbers_of(self.ones), state.numbers_of(self.others), arcs))
