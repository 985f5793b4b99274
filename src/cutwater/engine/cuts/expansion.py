"""Solves expansion moves in 32-bit units, each from the flow that its label had last time.

Where rounding loses something, each node gains ``error`` more units for taking the label, which is
more than rounding can have cost it. Raising gains only makes the best move grow (Topkis). So the
move that is found holds the exact one, and if it is empty, so is the exact one.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from cutwater.engine.edits.editable_solver import EditableSolver
from cutwater.engine.flow.neighbourhood import Neighbourhood
from cutwater.engine.flow.policy import maximise
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import as_scaled_floats, bits_of_largest
from cutwater.kernels.topologies.moves import pose_move, read_charges
from cutwater.proofs.numbers import times_power_of_two
from cutwater.results import Array

_PAIR_BITS = 29  # No pair pays more, so the two ways of a link fit 31 bits together.
# The flows that are kept take at most this many 32-bit numbers for each cost. With four neighbours,
# that is the flow of every label.
_KEPT_PER_COST = 2


class Labelling(NamedTuple):
    """``costs`` has a row for each label. ``distances`` is a metric."""

    costs: Amounts
    pairs: Neighbourhood
    distances: Amounts


class Expansions:
    """The ``labels`` so far, and the best move for any label."""

    def __init__(self, problem: Labelling, start: Array) -> None:
        (costs, pairs, distances), degree = problem, problem.pairs.most_neighbours()
        bits = min(_PAIR_BITS, 57 - (pairs.nodes * (degree + 1)).bit_length())
        longest, dearest, largest = map(bits_of_largest, (distances, pairs.prices, costs))
        self._shift = shift = bits - longest - dearest
        self._costs, self._forbidden = costs.values, costs.infinite
        if costs.values.dtype not in (np.int32, float) or costs.denominator > 1 or largest > 960:
            shift = min(shift, 51 - largest)  # A float then holds each within a unit.
            self._costs, self._shift = as_scaled_floats(costs, shift), 0
        self._distances = as_scaled_floats(distances, -longest)
        self._links = as_scaled_floats(pairs.prices, shift + longest)
        self._cap = (degree + 1) << bits + 1  # A greater gain outweighs all of a node's pairs.
        is_exact = shift >= 0 and all(map(_is_whole, (distances, pairs.prices, costs)))
        self._error = 0 if is_exact else 6 * degree + 3
        self._state, self._pairs = pairs.state(2**31 - 1)
        self._labels = np.zeros(len(self._state.balance), np.int32)
        self.labels: Array = self._labels[self._state.own]
        self.labels[:] = start
        self._paid = self._costs[start, np.arange(pairs.nodes)].astype(float)
        self._charges: dict[int, Array] = {}
        self._most_kept = _KEPT_PER_COST * costs.values.size // max(len(pairs.ones), 1)

    def best_move(self, alpha: int) -> tuple[Array, bool]:
        """Some nodes that hold the best move, and whether moving them all surely pays."""
        state, kept = self._state, self._charges.get(alpha)
        charges = np.empty(len(self._links), np.int32) if kept is None else kept
        state.balance[state.own] = self._gains(alpha)
        numbers = self._pairs, self._links, self._distances, self._labels
        pose_move(state.graph, state.balance, *numbers, alpha, charges, kept is not None)
        if kept is None:
            maximise(state)
        else:
            EditableSolver(state).solve()
        if kept is not None or len(self._charges) < self._most_kept:
            read_charges(state.graph, self._pairs, charges)
            self._charges[alpha] = charges
        gain = state.stranded()
        nodes = np.flatnonzero(state.source_side()) if gain else np.empty(0, np.intp)
        return nodes, gain > 2 * self._error * len(nodes)

    def relabel(self, nodes: Array, alpha: int) -> None:
        self.labels[nodes], self._paid[nodes] = alpha, self._costs[alpha, nodes]

    def _gains(self, alpha: int) -> Array:
        with np.errstate(over="ignore", under="ignore"):
            gains = times_power_of_two(self._paid - self._costs[alpha], self._shift)
        np.clip(gains, -self._cap, self._cap, out=gains)
        if self._forbidden is not None:
            gains[self._forbidden[alpha] != 0] = -self._cap
        if self._error:
            np.add(gains, self._error, out=gains, where=self.labels != alpha)
        return gains


def _is_whole(amounts: Amounts) -> bool:
    if amounts.values.dtype.kind == "f":
        return all((row == np.floor(row)).all() for row in np.atleast_2d(amounts.values))
    return amounts.denominator == 1 and amounts.values.dtype != object
