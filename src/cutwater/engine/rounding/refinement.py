"""Solves a problem of any numbers exactly, as a series of rounded problems called stages.

Each stage settles a few dozen bits, and the next solves the remainder that it leaves.
"""

from __future__ import annotations

from fractions import Fraction
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.engine.rounding.lifting import lift
from cutwater.engine.rounding.rounded_network import RoundedNetwork, solve_rounded
from cutwater.engine.rounding.rounded_problem import NO_ORIGIN, Remainder, RoundedProblem
from cutwater.exact.amounts import has_fractions
from cutwater.kernels.topologies.neighbours import SINK, SOURCE
from cutwater.results import Array, lazy

First = TypeVar("First", bound=RoundedProblem)


class _Stage(NamedTuple):
    problem: RoundedProblem
    merged: Array
    remainder: Remainder | None


class Refinement(Generic[First]):
    """The stages that solve one problem exactly. All but the ``first`` are solved on demand.

    ``sides`` caches the smallest source side and sink side, under the keys SOURCE and SINK.
    """

    def __init__(self, first: First, sides: dict[int, Array] | None = None) -> None:
        self.first, self.sides = first, sides or {}

    def source_side(self) -> Array:
        """Mark the smallest source side of a minimum cut."""
        return self.side(SOURCE)

    def sink_side(self) -> Array:
        """Mark the smallest sink side of a minimum cut."""
        return self.side(SINK)

    def side(self, terminal: int, known: Array | None = None) -> Array:
        """Mark the smallest side of the SOURCE or the SINK.

        ``known`` saves the first stage a search of its residual graph. It holds SOURCE or SINK for
        each node whose side is certain, and INNER for the others.
        """
        if terminal not in self.sides:
            side = np.empty(0, bool)
            stages = self._stages if known is None else _stages_from(self.first, known)
            for problem, merged, remainder in reversed(stages):
                inner, side = side[2:], merged == terminal
                if remainder is not None:
                    side[remainder.nodes] = inner
                elif not problem.inexact and (known is None or problem is not self.first):
                    state = problem.state
                    side |= state.source_side() if terminal == SOURCE else state.sink_side()
            self.sides[terminal] = side
        return self.sides[terminal]

    def corrections(self) -> tuple[Array, Array, Array, int]:
        """Collect what the later stages add to the flow of the first.

        Returns the first stage's merged roles, the arcs whose flows change, the changes, and the
        scale by which the changes are multiplied.
        """
        scale = self._scale()
        arcs, amounts = np.empty(0, np.intp), np.empty(0, object)
        for before, (problem, merged, _) in reversed(list(pairwise(self._stages))):
            assert isinstance(problem, RoundedNetwork)
            flows = lift(problem, merged, arcs, amounts, scale)[1]
            arcs, amounts = _corrections(flows, before.remainder, scale)
        return self._stages[0].merged, arcs, amounts, scale

    @lazy
    def _stages(self) -> list[_Stage]:
        return _stages_from(self.first)

    def _scale(self) -> int:
        """A power of two that makes every float of every stage whole, or 1 if there are none."""
        return 1 << -min(0, *(stage.problem.finest_bit() for stage in self._stages))


def _stages_from(problem: RoundedProblem, merged: Array | None = None) -> list[_Stage]:
    stages = []
    while True:
        if merged is None:
            merged = problem.merge() if problem.inexact else problem.role
        remainder = problem.remainder(merged) if problem.inexact else None
        stages.append(_Stage(problem, merged, remainder))
        if remainder is None:
            return stages
        capacities = remainder.capacities
        # Rounding a fraction such as 1/3 always leaves a rest, so the stages would never end.
        if has_fractions(capacities.values):
            capacities = capacities.as_integers()
        bound = remainder.bound * capacities.denominator
        problem, merged = solve_rounded(remainder.arcs, capacities, problem.method, bound), None


def _corrections(flows: Claimed, remainder: Remainder | None, scale: int) -> tuple[Array, Array]:
    """The flows of a remainder, as changes to the arcs that it came from."""
    assert remainder is not None
    used = flows.used()
    used = used[remainder.origins[used] != NO_ORIGIN]
    amounts, origins = flows[used].numerators(), remainder.origins[used]
    if flows.denominator != scale:
        amounts *= Fraction(scale, flows.denominator)
    return np.where(origins < 0, ~origins, origins), np.where(origins < 0, -amounts, amounts)
