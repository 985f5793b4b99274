"""Solves the expansion moves of ``label_cut`` in 32-bit units.

In the move for a label, any set of nodes may switch to that label. Each solve starts from the flow
of the same label's last move.

If rounding loses anything, each node's gain for switching is raised by more than the loss. Raising
gains can only add nodes to the best move (Topkis). So the move that is found contains the exact
best move, and if it is empty, so is the exact one.
"""

from __future__ import annotations

from typing import Any, NamedTuple, Protocol

import numpy as np

from cutwater.arithmetic.numbers import BLOCK
from cutwater.engine.edits.editable_solver import EditableSolver
from cutwater.engine.flow.neighbourhood import Neighbourhood
from cutwater.engine.flow.policy import maximise
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import are_whole, as_scaled_floats, bits_of_largest
from cutwater.kernels.support.buffers import zero_int32s
from cutwater.kernels.topologies.moves import pose_gains, pose_pairs, read_charges
from cutwater.results import Array

_PAIR_BITS = 29  # A pair's price fits this many bits, so a link's two residuals fit 31 together.
# The saved flows take at most this many 32-bit numbers for each entry of the table of costs. With
# four neighbours, that is enough to save the flow of every label.
_KEPT_PER_COST = 2


class Costs(Protocol):
    """Exact costs, which are picked by nodes and labels. ``table`` holds them as given."""

    table: Array

    def __getitem__(self, index: Any) -> Amounts: ...


class Labelling(NamedTuple):
    """A labelling problem. ``distances`` is the table of distances between labels, a metric."""

    costs: Costs
    pairs: Neighbourhood
    distances: Amounts


class CostSurvey(NamedTuple):
    """A summary of a table of costs.

    Every cost is below ``2**bits`` in absolute value. ``cheapest`` has each node's cheapest label.
    """

    kind: type
    bits: int
    is_whole: bool
    cheapest: Array


class Expansions:
    """The ``labels`` so far, and the best move for any label.

    Where floats hold the costs exactly, each move reads its costs from the user's table. So no copy
    of the table stays in memory beside the flows.
    """

    def __init__(self, problem: Labelling, survey: CostSurvey, start: Array) -> None:
        costs, pairs, distances = problem
        table, degree, links = costs.table, pairs.most_neighbours(), pairs.tables()
        # A price is at most 2**bits units. A node's excess is its gain, which is capped at
        # 2 * (degree + 1) such prices, plus at most one price for each of its pairs. So the
        # excesses add up to about 3 * 2**57 at most, within the 2**59 that the solvers allow.
        bits = min(_PAIR_BITS, 57 - (pairs.nodes * (degree + 1)).bit_length())
        longest = bits_of_largest(distances)
        shift = bits - longest - max(map(bits_of_largest, links))
        is_plain = np.can_cast(table.dtype, float) and abs(shift) < 960
        is_plain = is_plain and survey.bits < (960 if survey.kind is float else 53)
        if is_plain:
            self._costs, self._scale = table, 2.0**shift
        else:
            shift = min(shift, 51 - survey.bits)  # A float then holds each cost within half a unit.
            self._costs, self._scale = as_scaled_floats(exact := costs[:], shift), 1.0
            self._costs[exact.is_infinite()] = np.inf
        is_fine = is_plain and shift >= 0
        # A gain loses under one unit to truncation, half a unit to the float of each cost, and far
        # less to their subtraction. That is under 3 in all.
        self._gain_error = 0 if is_fine and survey.is_whole else 3
        is_exact = is_fine and all(map(are_whole, (distances, *links)))
        # A price is a link, rounded by up to half a unit, times a distance below 1, and is then
        # truncated. So it is at most 1/2 too high or 3/2 too low. To restore the triangle
        # inequality, ``pose_pairs`` may raise a price to the difference of two others, which is at
        # most 2 too high. With the errors of floats, each price is thus off by less than 3. A node
        # that switches trades one price for another in each of its pairs: 6 for each neighbour.
        # The last 3 stand in for ``_gain_error`` where two costs differ, but their floats do not.
        self._pair_error = 0 if is_exact else 6 * degree + 3
        self._cap = (degree + 1) << bits + 1  # A greater gain outweighs all of a node's pairs.
        self._distances = as_scaled_floats(distances, -longest)
        self._links = pairs.in_order(lambda link: as_scaled_floats(link, shift + longest).round())
        self._state = pairs.state(2**31 - 1)
        self._labels = np.zeros(len(self._state.balance), np.int32)
        self.labels: Array = self._labels[self._state.own]
        self.labels[:] = start
        self._paid = self._costs[np.arange(pairs.nodes), start].astype(float)
        # Each of the first ``rows`` labels saves its flow in its own row of charges. The other
        # labels share the last row, and start from no flow.
        rows = min(_KEPT_PER_COST * table.size // max(len(self._links), 1), table.shape[1])
        block = np.asarray(zero_int32s((rows + 1) * len(self._links)))
        self._charges = block.reshape(rows + 1, len(self._links))
        self._is_kept = [False] * table.shape[1]

    def best_move(self, alpha: int) -> tuple[Array, bool]:
        """Find a set of nodes that contains the best move to the label ``alpha``.

        Also returns whether moving the whole set is sure to lower the exact cost.
        """
        state, is_warm, spare = self._state, self._is_kept[alpha], len(self._charges) - 1
        charges = self._charges[min(alpha, spare)]
        margin = (len(state.balance) - len(self.labels)) // 2
        self._pose_gains(alpha)
        numbers = self._links, self._distances, self._labels, alpha, charges
        pose_pairs(state.graph, state.balance, margin, *numbers, is_warm, self._pair_error)
        if is_warm:
            EditableSolver(state).solve()
        else:
            maximise(state)
        if alpha < spare:
            read_charges(state.graph, margin, margin + len(self.labels), charges)
            self._is_kept[alpha] = True
        gain = state.stranded()
        nodes = np.flatnonzero(state.source_side()) if gain else np.empty(0, np.intp)
        return nodes, gain > 2 * (self._gain_error + self._pair_error) * len(nodes)

    def relabel(self, nodes: Array, alpha: int) -> None:
        self.labels[nodes], self._paid[nodes] = alpha, self._costs[nodes, alpha]

    def _pose_gains(self, alpha: int) -> None:
        excess, rounding = self._state.excess(), (self._scale, self._cap, self._gain_error)
        for start in range(0, len(excess), BLOCK):
            part = slice(start, start + BLOCK)
            offered = self._costs[part, alpha].astype(float)
            pose_gains(excess[part], self._paid[part], offered, *rounding)
