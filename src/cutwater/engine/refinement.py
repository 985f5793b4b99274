"""Solves problems of any numbers exactly, with 64-bit kernels, a few dozen bits at a time.

A stage rounds the numbers down to a unit coarse enough to fit, and solves that. What can still
flow is at most the sum of what was rounded away. The next stage clamps the residual network to
that bound, which leaves its minimum cuts as they are, and takes a finer unit.

To find cuts alone, each stage also merges into the source (or the sink) every node tied to it
by residuals above the bound. Usually nothing is left after the first stage.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.choices import Method
from cutwater.engine.arc_list import NOTHING, ArcList
from cutwater.engine.choice import solve_network
from cutwater.engine.folding import TooLarge
from cutwater.engine.network_state import NetworkState
from cutwater.engine.problem import Bipartite, Problem
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import coarse_enough, split, upper_sum
from cutwater.kernels.topologies.neighbours import ABSENT, INNER, SINK, SOURCE
from cutwater.results import Array, lazy

_UNLIMITED = np.int64(2**62)


class _Remainder(NamedTuple):
    """A network still to solve, whose capacities are ``whole * 2**shift + rest``."""

    arcs: ArcList
    whole: Array
    shift: int | None  # None stands for infinity.
    rest: Array
    bound: Fraction  # No flow is greater.
    nodes: Array | None = None  # The first network's number for each node.
    origins: Array | None = (
        None  # And for each arc: ~arc for its reverse, or past the end for none.
    )


class Stage(NamedTuple):
    state: NetworkState
    role: Array
    shift: int = 0  # The unit is two to this power.
    rest: Array = NOTHING  # What was rounded away from each capacity,
    weights_rest: Array = NOTHING  # and from each weight.
    nodes: Array | None = None
    origins: Array | None = None

    def is_exact(self) -> bool:
        return not (self.rest.any() or self.weights_rest.any())

    def bound(self) -> Fraction:
        return upper_sum(self.rest) + upper_sum(abs(self.weights_rest))


class Refinement:
    def __init__(self, first: Stage, method: Method) -> None:
        self.first, self.last, self.method = first, first, method
        self.role = first.role  # Grows as nodes are merged into the terminals.
        while not self.last.is_exact():
            self.last = _solve(self._contract(self.last), method)

    @classmethod
    def of_whole_capacities(cls, arcs: ArcList, capacities: Amounts, method: Method) -> Refinement:
        """Raises ``TooLarge`` unless the kernels can take the capacities as they are."""
        values = capacities.values
        if values.dtype.kind != "i":
            raise TooLarge
        if capacities.infinite is not None:
            values = np.where(capacities.infinite, _UNLIMITED, values)
        return cls(Stage(solve_network(Problem(arcs, values), method), arcs.role), method)

    @classmethod
    def of_capacities(
        cls, arcs: ArcList, capacities: Amounts, bound: Fraction, method: Method
    ) -> Refinement:
        """``bound`` is the capacity of any finite cut, in the units of ``capacities.values``."""
        whole = capacities.is_infinite()
        return cls(_solve(_Remainder(arcs, whole, None, capacities.values, bound), method), method)

    @classmethod
    def of_weights(
        cls, topology: ArcList | Bipartite, weights: Amounts, method: Method
    ) -> Refinement:
        values, shift, rest = weights.values, 0, NOTHING
        if values.dtype != np.int32 or weights.infinite is not None:
            gains = upper_sum(np.maximum(values, 0))
            shift = coarse_enough(gains, values)
            units, rest = _round(abs(values), shift, _ceiling(gains, shift), weights.infinite)
            costs = (values < 0) | weights.is_infinite(-1)
            values, rest = np.where(costs, -units, units), np.where(costs, -rest, rest)
        state = solve_network(Problem(topology, None, values), method)
        if isinstance(topology, ArcList):
            role = topology.role
        else:  # Absent cells need no deciding.
            role = (np.asarray(topology.side) == ABSENT) * np.uint8(SINK)
        return cls(Stage(state, role, shift, weights_rest=rest), method)

    def value(self, numbers: Amounts) -> Fraction:
        """What the best source side costs, by the ``numbers`` that this was made of."""
        state = self.first.state
        if self.last is self.first:
            supply = 0 if state.folded is None else state.folded.totals.supply
            return (
                (supply - state.stranded()) * Fraction(2) ** self.first.shift / numbers.denominator
            )
        if state.problem.excess is not None:
            return -numbers[self.source_side()].total()
        assert state.folded is not None
        return numbers[state.folded.arcs.leaving(self.source_side())].total()

    def source_side(self) -> Array:
        return self._source_side

    def sink_side(self) -> Array:
        return self._with_merged(self.last.state.sink_side(), SINK)

    def flows(self) -> tuple[Array, int]:
        """A maximum pseudoflow, and the power of two that is its unit."""
        stages = self._uncontracted_stages()
        flows, shift = next(stages).state.flows(), self.first.shift
        for stage in stages:
            assert stage.origins is not None
            arcs, change = stage.origins, stage.state.flows()
            used = np.flatnonzero((change != 0) & (arcs < len(flows)))
            arcs, change = arcs[used], change[used]
            flows, shift = flows.astype(object) << shift - stage.shift, stage.shift
            np.add.at(
                flows,
                np.where(arcs < 0, ~arcs, arcs),
                np.where(arcs < 0, -change, change).astype(object),
            )
        return flows, shift

    @lazy
    def _source_side(self) -> Array:
        return self._with_merged(self.last.state.source_side(), SOURCE)

    def _uncontracted_stages(self) -> Iterator[Stage]:
        stage = self.first
        yield stage
        while not stage.is_exact():
            stage = _solve(_residual(stage, stage.role, stage.bound()), self.method)
            yield stage

    def _contract(self, stage: Stage) -> _Remainder:
        bound = stage.bound()
        above = math.floor(bound / Fraction(2) ** stage.shift)
        role = stage.role.copy()
        role[stage.state.source_side(above)] = SOURCE
        role[stage.state.sink_side(above)] = SINK
        if stage.nodes is None:
            self.role = role
        else:
            self.role[stage.nodes] = role[2:]
        return _residual(stage, role, bound)

    def _with_merged(self, reached: Array, terminal: int) -> Array:
        side: Array = self.role == terminal
        if self.last.nodes is None:
            side |= reached
        else:
            side[self.last.nodes] = reached[2:]
        return side


def _ceiling(bound: Fraction, shift: int) -> int:
    """A power of two, which a float holds exactly, above any flow."""
    return 1 << math.floor(bound / Fraction(2) ** shift).bit_length()


def _round(values: Array, shift: int, ceiling: int, more: Array | None) -> tuple[Array, Array]:
    """Whole units, plus ``more`` of them, up to the ceiling; and what that rounds away."""
    units, rest = split(values, shift, ceiling)
    if more is not None:
        units += more if more.dtype == np.int64 else (more != 0) * np.int64(ceiling)
        np.minimum(units, ceiling, out=units)
    rest[units == ceiling] = 0
    return units, rest


def _solve(remainder: _Remainder, method: Method) -> Stage:
    arcs, whole, old_shift, rest, bound, nodes, origins = remainder
    terminal = arcs.touching(arcs.role != INNER)
    widest = upper_sum(rest[terminal], bound) + bound * int(np.count_nonzero(whole[terminal]))
    shift = coarse_enough(max(widest, bound), rest)
    if old_shift is not None:
        shift = min(shift, old_shift - 1)
    ceiling = _ceiling(bound, shift)
    if old_shift is not None:
        lift = min(old_shift - shift, ceiling.bit_length() - 1)
        whole = np.minimum(whole, ceiling >> lift, dtype=np.int64) << lift
    capacities, rest = _round(rest, shift, ceiling, whole if whole.any() else None)
    state = solve_network(Problem(arcs, capacities), method)
    return Stage(state, arcs.role, shift, rest, NOTHING, nodes, origins)


def _residual(stage: Stage, role: Array, bound: Fraction) -> _Remainder:
    """What is left after a stage, with the terminals of ``role`` merged into nodes 0 and 1."""
    state, inner = stage.state, np.flatnonzero(role == INNER)
    merged = role.astype(np.int32) - SOURCE
    merged[inner] = np.arange(2, len(inner) + 2)
    uncontracted = role is stage.role
    if uncontracted or len(inner):
        (tails, heads, _), kept, flows = state.flows_near((role == INNER) | uncontracted)
    else:
        tails, heads, kept, flows = NOTHING, NOTHING, NOTHING, NOTHING
    capacities, rest = state.problem.capacities, stage.rest
    if capacities is None:
        room, rest = _UNLIMITED - flows, np.zeros(len(flows), stage.weights_rest.dtype)
    else:
        room, rest = capacities[kept] - flows, rest[kept]
    # Each arc leaves room forward and flow to undo. What nodes are left with goes on new arcs.
    left = state.excess()[inner] if len(inner) else NOTHING
    fine = stage.weights_rest[inner] if len(stage.weights_rest) else np.zeros(0, rest.dtype)
    gains, ends = (
        np.concatenate((left > 0, fine > 0)),
        np.r_[merged[inner], merged[inner[: len(fine)]]],
    )
    tails, heads = merged[tails], merged[heads]
    tails, heads = (
        np.concatenate((tails, heads, np.where(gains, 0, ends)), dtype=np.int32),
        np.concatenate((heads, tails, np.where(gains, ends, 1)), dtype=np.int32),
    )
    whole = np.concatenate((room, flows, abs(left), np.zeros(len(fine), int)), dtype=np.int64)
    rest = np.concatenate((rest, np.zeros(len(flows) + len(left), rest.dtype), abs(fine)))
    useful = ((whole != 0) | (rest != 0)) & (tails != 1) & (heads != 0) & (tails != heads)
    origins = None
    if uncontracted and kept is not None:
        origins = kept if stage.origins is None else stage.origins[kept]
        origins = np.concatenate((origins, ~origins, np.full(len(ends), 2**63 - 1)))[useful]
    new_role = np.zeros(len(inner) + 2, np.uint8)
    new_role[:2] = SOURCE, SINK
    return _Remainder(
        ArcList(tails[useful], heads[useful], new_role),
        whole[useful],
        stage.shift,
        rest[useful],
        bound,
        inner if stage.nodes is None else stage.nodes[inner - 2],
        origins,
    )
