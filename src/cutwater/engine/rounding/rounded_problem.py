"""A problem that is rounded to 64-bit integers and solved, and the smaller one that it leaves.

The flow that is still missing is at most the sum of all that was rounded away. So no arc with a
residual above that bound leaves the source's side of a minimum cut. A node that such arcs tie to a
terminal is therefore on that terminal's side, and can be merged into it. The other nodes are
undecided, and are usually few or none. Their residual network is the next problem to solve.
"""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from cutwater.choices import Method
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.flow.network_state import NetworkState
from cutwater.exact.amounts import Amounts
from cutwater.exact.rounding import from_units, upper_sum
from cutwater.kernels.topologies.neighbours import INNER, SINK, SOURCE
from cutwater.results import Array

NO_ORIGIN = np.iinfo(np.intp).max


class Remainder(NamedTuple):
    """The residual network of the undecided ``nodes``, which are numbered from 2.

    Node 0 is the source and node 1 the sink. At most ``bound`` can flow. ``origins`` says where
    each arc comes from: the index of an arc of the rounded problem, ``~index`` for the reverse of
    that arc, or NO_ORIGIN for a node's excess or deficit.
    """

    arcs: ArcList
    capacities: Amounts
    bound: Fraction
    nodes: Array
    origins: Array


class Leftovers(NamedTuple):
    """Some of the arcs of a ``Remainder``, still in the rounded problem's numbering.

    With ``n`` nodes, the source is node ``n`` and the sink is node ``n + 1``.
    """

    tails: Array
    heads: Array
    amounts: Array
    origins: Array


class RoundedProblem:
    """A problem whose ``state`` is solved in units of ``2**shift``.

    The exact flow exceeds the rounded one by at most ``inexact`` units. So an ``inexact`` of 0
    means that rounding lost nothing.
    """

    state: NetworkState
    role: Array
    shift: int
    inexact: int
    method: Method

    def merge_threshold(self) -> int:
        """A residual of more units than this has room for any correction to the flow."""
        raise NotImplementedError

    def finest_bit(self) -> int:
        """For floats, the exponent of a power of two that divides every flow. Otherwise 0."""
        raise NotImplementedError

    def leftovers(self, undecided: Array, nodes: Array) -> tuple[list[Leftovers], list[Leftovers]]:
        """Return two lists of arcs at the undecided nodes: their residuals, and their rests.

        Residuals are in units. A rest is the exact amount that rounding took from a number.
        ``undecided`` marks the nodes, and ``nodes`` lists them.
        """
        raise NotImplementedError

    def at_terminals(self, nodes: Array, gains: Array) -> Leftovers:
        """Arcs from the source to each node with a positive gain, and from the rest to the sink."""
        source, fed = len(self.role), np.asarray(gains > 0, bool)
        tails, heads = np.where(fed, source, nodes), np.where(fed, nodes, source + 1)
        return Leftovers(tails, heads, abs(gains), np.full(len(nodes), NO_ORIGIN))

    def merge(self) -> Array:
        """The role of each node, once those tied to a terminal are merged into it."""
        merged = self.role.copy()
        merged[self.state.source_side(self.merge_threshold())] = SOURCE
        merged[self.state.sink_side(self.merge_threshold())] = SINK
        return merged

    def remainder(self, merged: Array) -> Remainder | None:
        """The problem on the nodes that ``merged`` leaves undecided, or None if there are none."""
        undecided = merged == INNER
        inner = np.flatnonzero(undecided)
        if not len(inner):
            return None
        residuals, rests = self.leftovers(undecided, inner)
        residuals.append(self.at_terminals(inner, self.state.excess()[inner]))
        whole, rest = (np.concatenate([part.amounts for part in x]) for x in (residuals, rests))
        tails, heads, origins = (
            np.concatenate([part[column] for part in residuals + rests]) for column in (0, 1, 3)
        )
        number = np.concatenate((merged, [SOURCE, SINK]), dtype=np.int32) - SOURCE
        number[inner] = np.arange(2, len(inner) + 2)
        tails, heads = number[tails], number[heads]
        unlimited = np.append(whole > self.inexact, np.zeros(len(rest), bool))
        whole[unlimited[: len(whole)]] = 0
        values = np.concatenate((from_units(whole, self.shift, rest), rest))
        useful = (unlimited | (values != 0)) & (tails != 1) & (heads != 0) & (tails != heads)
        role = np.zeros(len(inner) + 2, np.uint8)
        role[:2] = SOURCE, SINK
        return Remainder(
            ArcList(tails[useful], heads[useful], role),
            Amounts(values[useful], infinite=unlimited[useful].view(np.int8)),
            upper_sum(rest),
            inner,
            origins[useful],
        )
