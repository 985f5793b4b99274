"""A network in the form that solvers take: inner arcs, and an excess at each node.

The arcs out of sources and into sinks count as full. Each becomes an excess or a deficit at its
inner end, and the terminals play no further part.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.engine.flow.arc_list import NOTHING, ArcList
from cutwater.engine.flow.listing import ListedProblem, listed
from cutwater.engine.flow.problem import Cells, Problem
from cutwater.engine.flow.sampling import SAMPLE, sample_of
from cutwater.kernels.searches.arcs import survey_arcs
from cutwater.kernels.support.buffers import zero_int32s, zero_int64s
from cutwater.kernels.topologies.neighbours import INNER, LEFT, RIGHT, Adjacency
from cutwater.kernels.topologies.terminals import fold_terminals, list_inner_arcs
from cutwater.results import Array

# A lattice is used only if it has at most this many slots for each arc. Its slots take a sixth of
# the memory of adjacency slots, but solvers scan the empty ones too.
_MOST_SLOTS_PER_ARC = 5
_MOST_OFFSETS = 32  # In each direction. A volume with 26 neighbours has 13.
# An arc whose ends are more than this many nodes apart is likely to miss the cache. The widest
# level graphs of the benchmark have shorter arcs, and gain nothing from renumbering.
_FAR = 8192
# If consecutive arcs have ends this close together, memory is read in order, even for long arcs.
_NEAR = 64
# A graph caps capacities at the narrow ceiling if its residuals have 32 bits, and otherwise at the
# wide ceiling or higher.
_NARROW_CEILING, _WIDE_CEILING = 2**31 - 1, 2**58


class TooLarge(Exception):
    """The arcs at the sources or the sinks add up to more than 64-bit solvers can take."""


class Layout(NamedTuple):
    """How the inner arcs lie in memory, judged from a sample of them.

    ``offsets`` lists the values of ``head - tail``, in both signs, if they are few enough for a
    lattice. The arcs are ``scattered`` if the two ends of an arc are mostly far apart, and far from
    the ends of the next arc.
    """

    offsets: Array | None = None
    scattered: bool = False


PLAIN = Layout()


class ExcessForm:
    """The excess of each node before any inner arc carries flow, and totals of the capacities."""

    def __init__(self, problem: ListedProblem, layout: Layout | None = None) -> None:
        self.problem, self.nodes = problem, len(problem.topology.role)
        self.layout = layout or _sampled_layout(problem.topology)
        # A lattice has unused nodes at each end, and needs no degrees.
        margin = 0 if self.layout.offsets is None else int(self.layout.offsets[-1])
        self.padded_excess = np.asarray(zero_int64s(self.nodes + 2 * margin))
        self.excess = self.padded_excess[margin:-margin] if margin else self.padded_excess
        given = 0
        if problem.excess is not None:
            self.excess[:] = problem.excess
            given = int(np.maximum(problem.excess, 0).sum(dtype=np.int64))
        needs_degrees = not margin or problem.capacities is None
        self._degrees = zero_int32s(2 * self.nodes) if needs_degrees else NOTHING
        totals = fold_terminals(*problem.columns, self.excess, self._degrees)
        if totals is None:
            raise TooLarge
        self.totals, self.supply = totals, totals.supply + given
        self.size = self.nodes + totals.inner_arcs  # Step budgets are multiples of this size.
        self.ceiling = ceiling_for(min(totals.most, self.supply + 1))

    @property
    def degrees(self) -> Array:
        """The out-degree and in-degree of each node, interleaved. Only open inner arcs count.

        An arc is open if its capacity is above zero.
        """
        if self._degrees is NOTHING:
            self._degrees = zero_int32s(2 * self.nodes)
            fold_terminals(*self.problem.columns, zero_int64s(self.nodes), self._degrees)
        return np.asarray(self._degrees)

    def free_memory(self) -> None:
        """Free the degrees and any rounded capacities. They are computed again on demand."""
        self._degrees = NOTHING
        self.problem.drop_capacities()

    def closed_arcs(self) -> Array:
        """The indices of the inner arcs whose capacity is zero."""
        tails, heads, capacities, role = self.problem.columns
        arcs = np.flatnonzero(capacities == 0)
        tails, heads = tails[arcs], heads[arcs]
        closed: Array = arcs[(role[tails] | role[heads] == INNER) & (tails != heads)]
        return closed

    def adjacency(self, at_tails: bool, at_heads: bool) -> Adjacency:
        """The open inner arcs, listed at their tails, at their heads, or at both."""
        return list_inner_arcs(*self.problem.columns, self.degrees, at_tails, at_heads)

    def is_unlimited(self, spare: int = 0) -> bool:
        """Whether no inner arc can ever come within ``spare`` of being full."""
        return self.totals.least > self.supply + spare

    def matching_sides(self) -> Array | None:
        """The side of each node, if the problem is a bipartite matching, and otherwise None.

        In a matching, every inner arc runs from a unit of excess to a unit of deficit.
        """
        if self.supply > self.nodes:
            return None
        sends, receives = self.degrees[0::2] > 0, self.degrees[1::2] > 0
        if (sends & (self.excess != 1)).any() or (receives & (self.excess != -1)).any():
            return None
        side: Array = sends * np.uint8(LEFT) + receives * np.uint8(RIGHT)
        return side


def ceiling_for(needed: int) -> int:
    """Choose the cap on a graph's capacities, given that no arc must carry more than ``needed``.

    The cap is as high as the width of the residuals allows, so that later edits fit.
    """
    return _NARROW_CEILING if needed <= _NARROW_CEILING else max(needed, _WIDE_CEILING)


def _sampled_layout(arcs: ArcList) -> Layout:
    tails, heads, role = arcs
    if len(tails) <= SAMPLE:  # On so few arcs, sampling costs more than it could save.
        return PLAIN
    some, lengths = sample_of(len(tails) - 1), np.empty(_MOST_OFFSETS + 1, np.int32)
    inner, far, distinct = survey_arcs(tails, heads, role, some, lengths, _NEAR, _FAR)
    scattered = 2 * far > inner
    if 0 < distinct <= _MOST_OFFSETS:
        offsets = np.sort(lengths[:distinct])
        slots = 2 * distinct * (len(role) + 2 * int(offsets[-1]))
        if slots * len(some) <= _MOST_SLOTS_PER_ARC * len(tails) * inner:
            return Layout(np.concatenate((-offsets[::-1], offsets)), scattered)
    return Layout(None, scattered)


def excess_form_of(problem: Problem, layout: Layout | None = None) -> ExcessForm:
    """Build the ``ExcessForm`` of a problem. A grid is first turned into a list of arcs."""
    if not isinstance(problem, ListedProblem):
        assert isinstance(problem.topology, Cells)
        problem = ListedProblem(listed(problem.topology), None, problem.excess)
    return ExcessForm(problem, layout)
