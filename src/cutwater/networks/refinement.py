"""Solves networks of any numbers exactly, with 64-bit kernels, a few dozen bits at a time.

A stage rounds capacities down to a unit coarse enough to fit, and solves that. What can still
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

from cutwater.kernels.layouts import INNER, SINK, SOURCE
from cutwater.networks.amounts import Amounts
from cutwater.networks.graph import Graph, net_inflow
from cutwater.networks.preflow import Preflow, max_preflow
from cutwater.networks.rounding import coarse_enough, split, upper_sum
from cutwater.results import Array


class _Remainder(NamedTuple):
    """A network still to solve, whose capacities are ``whole * 2**shift + rest``."""

    graph: Graph
    whole: Array
    shift: int | None  # None stands for infinity.
    rest: Array
    bound: Fraction  # No flow is greater.
    nodes: Array | None = None  # The first network's number for each node.
    arcs: Array | None = None  # And for each arc: ~arc for its reverse, or past the end for none.


class _Stage(NamedTuple):
    remainder: _Remainder
    preflow: Preflow
    shift: int  # The unit is two to this power.
    rest: Array  # What was rounded away.


class Refinement:
    """``bound`` is the capacity of any finite cut, in the units of ``capacities.values``."""

    def __init__(self, graph: Graph, capacities: Amounts, bound: Fraction, method: str) -> None:
        self.method = method
        whole = capacities.is_infinite()
        self.first = _solve(_Remainder(graph, whole, None, capacities.values, bound), method)
        self.role = graph.role.copy()  # Grows as nodes are merged into the terminals.
        self.last = self.first
        while self.last.rest.any():
            self.last = _solve(self._contract(self.last), method)

    def source_side(self) -> Array:
        return self._with_merged(self.last.preflow.source_side(), SOURCE)

    def sink_side(self) -> Array:
        return self._with_merged(self.last.preflow.sink_side(), SINK)

    def flows(self) -> tuple[Array, int]:
        """A maximum preflow, and the power of two that is its unit."""
        stages = self._uncontracted_stages()
        flows, shift = next(stages).preflow.flows(), self.first.shift
        for stage in stages:
            assert stage.remainder.arcs is not None
            arcs, change = stage.remainder.arcs, stage.preflow.flows()
            used = np.flatnonzero((change != 0) & (arcs < len(flows)))
            arcs, change = arcs[used], change[used]
            flows, shift = flows.astype(object) << shift - stage.shift, stage.shift
            np.add.at(
                flows,
                np.where(arcs < 0, ~arcs, arcs),
                np.where(arcs < 0, -change, change).astype(object),
            )
        return flows, shift

    def _uncontracted_stages(self) -> Iterator[_Stage]:
        stage = self.first
        yield stage
        while stage.rest.any():
            role = stage.remainder.graph.role
            stage = _solve(_residual(stage, role, upper_sum(stage.rest), True), self.method)
            yield stage

    def _contract(self, stage: _Stage) -> _Remainder:
        bound = upper_sum(stage.rest)
        above = math.floor(bound / Fraction(2) ** stage.shift)
        role = stage.preflow.source_side(above) * np.uint8(SOURCE)
        role[stage.preflow.sink_side(above)] = SINK
        nodes = stage.remainder.nodes
        self.role[slice(None) if nodes is None else nodes] = role[0 if nodes is None else 2 :]
        return _residual(stage, role, bound, False)

    def _with_merged(self, reached: Array, terminal: int) -> Array:
        nodes = self.last.remainder.nodes
        if nodes is None:
            return reached
        side: Array = self.role == terminal
        side[nodes] = reached[2:]
        return side


def _solve(remainder: _Remainder, method: str) -> _Stage:
    graph, whole, old_shift, rest, bound = remainder[:5]
    terminal = graph.touching(graph.role != INNER)
    widest = upper_sum(rest[terminal], bound) + bound * int(np.count_nonzero(whole[terminal]))
    shift = coarse_enough(max(widest, bound), rest)
    if old_shift is not None:
        shift = min(shift, old_shift - 1)
    # A power of two, which a float holds exactly, above any flow.
    ceiling = 1 << math.floor(bound / Fraction(2) ** shift).bit_length()
    capacities, rest = split(rest, shift, ceiling)
    if whole.any():
        lift = ceiling.bit_length() - 1
        lift = lift if old_shift is None else min(old_shift - shift, lift)
        capacities += np.minimum(whole, ceiling >> lift, dtype=np.int64) << lift
        np.minimum(capacities, ceiling, out=capacities)
    rest[capacities == ceiling] = 0
    preflow = max_preflow(graph, capacities, method)
    assert preflow is not None
    return _Stage(remainder, preflow, shift, rest)


def _residual(stage: _Stage, role: Array, bound: Fraction, keep_flows: bool) -> _Remainder:
    """What is left after a stage, with the terminals of ``role`` merged into nodes 0 and 1."""
    remainder, preflow = stage.remainder, stage.preflow
    inner = np.flatnonzero(role == INNER)
    merged = role.astype(np.int32) - SOURCE
    merged[inner] = np.arange(2, len(inner) + 2)
    tails, heads, _ = remainder.graph
    if keep_flows or len(inner):
        kept = np.arange(len(tails)) if keep_flows else remainder.graph.touching(role == INNER)
        tails, heads, flows = tails[kept], heads[kept], preflow.flows()[kept]
    else:
        kept = tails = heads = flows = np.empty(0, np.int64)
    excess = net_inflow(len(role), tails, heads, flows)
    # Each arc leaves room forward and flow to undo. Stranded excess is fresh supply.
    stranded = inner[excess[inner] > 0]
    arcs = kept if remainder.arcs is None else remainder.arcs[kept]
    no_arc = np.iinfo(np.int64).max
    whole = np.concatenate((preflow.capacities[kept] - flows, flows, excess[stranded]))
    rest = np.concatenate((stage.rest[kept], np.zeros(len(kept) + len(stranded), stage.rest.dtype)))
    tails, heads = merged[tails], merged[heads]
    tails, heads = (
        np.concatenate((tails, heads, np.zeros(len(stranded), np.int32))),
        np.concatenate((heads, tails, merged[stranded])),
    )
    arcs = np.concatenate((arcs, ~arcs, np.full(len(stranded), no_arc)))
    useful = ((whole != 0) | (rest != 0)) & (tails != 1) & (heads != 0) & (tails != heads)
    new_role = np.zeros(len(inner) + 2, np.uint8)
    new_role[:2] = SOURCE, SINK
    return _Remainder(
        Graph(tails[useful], heads[useful], new_role),
        whole[useful],
        stage.shift,
        rest[useful],
        bound,
        inner if remainder.nodes is None else remainder.nodes[inner - 2],
        arcs[useful],
    )
