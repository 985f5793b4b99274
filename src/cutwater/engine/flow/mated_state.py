"""The state of a problem that is a matching, and the solver that runs on it."""

from __future__ import annotations

from cutwater.engine.flow.state import State
from cutwater.kernels.solvers.unit_push_relabel import SINGLE, UnitPushRelabel
from cutwater.kernels.support.buffers import zero_int32s
from cutwater.kernels.support.scans import count, fill, marks_of
from cutwater.kernels.support.steps import StepCounter
from cutwater.kernels.topologies.neighbours import LEFT, NONE, RIGHT

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.engine.flow.problem import Problem
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.neighbours import Adjacency, Neighbours


class MatedState(State):
    """A matching, seen as a flow. Each matched left node sends one unit to its mate.

    ``sides`` holds the left nodes and the right ones, as ``UnitPushRelabel`` takes them.
    ``graphs`` holds the arcs out of each side.
    """

    def __init__(
        self, problem: Problem, graphs: list[Neighbours], sides: list[Buffer], mate: Buffer
    ) -> None:
        self.problem, self.size = problem, len(sides[0])
        self._graphs, self.sides, self._mate = graphs, sides, mate
        self.lefts, self.rights = (count(side, SINGLE) for side in sides)
        self.pairs = 0

    def stranded(self) -> int:
        return self.lefts - self.pairs

    def mates(self) -> Buffer:
        """Each node's mate, or NONE."""
        return self._mate

    def cover(self, is_opposite: bool = False) -> Buffer:
        """Return a byte for each node, which is 1 for the nodes of a minimum vertex cover.

        Of all minimum covers, this one has the most nodes of the larger side. With ``is_opposite``,
        it has the most nodes of the smaller side.
        """
        import numpy as np

        pushing, solver = self._solver(is_opposite, StepCounter())
        covers = [np.asarray(marks) for marks in solver.cover(self._graphs[pushing])]
        return self._by_node(covers[pushing], covers[1 - pushing])

    def advance(self, steps: StepCounter) -> bool:
        """Run unit push-relabel. Returns whether the matching is maximum within the budget."""
        pushing, solver = self._solver(False, steps)
        solved = solver.solve(self._graphs[pushing])
        self.pairs += solver.size
        return solved

    def _solver(self, is_opposite: bool, steps: StepCounter) -> tuple[int, UnitPushRelabel]:
        """Make a solver, and return the index of the side that pushes together with it.

        The smaller side pushes, unless ``is_opposite``, because a pushing node that can never be
        matched is costly.
        """
        pushing = int((self.lefts > self.rights) != is_opposite)
        sides = self.sides[pushing], self.sides[1 - pushing]
        return pushing, UnitPushRelabel(*sides, self._mate, steps)

    def _by_node(self, lefts: Buffer, rights: Buffer) -> Buffer:
        """Join marks on the two sides into one byte for each node."""
        return (lefts | rights)[:-1]


def listed_parts(graph: Adjacency, side: Buffer) -> tuple[list[Neighbours], list[Buffer], Buffer]:
    """Build the ``graphs``, ``sides`` and ``mate`` of an empty ``MatedState``.

    ``graph`` must list each edge at both of its ends.
    """
    mate = zero_int32s(len(side))
    fill(mate, NONE, StepCounter())
    return [graph, graph], [marks_of(side, bit, 0, 1) for bit in (LEFT, RIGHT)], mate
