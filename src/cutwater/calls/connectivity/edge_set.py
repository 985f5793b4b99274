"""A network as edges with exact capacities each way, for the calls that have no terminals."""

from __future__ import annotations

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from cutwater.arithmetic.numbers import Claimed, exact_sum
from cutwater.certificates import Edges
from cutwater.errors import InputError, shown
from cutwater.exact.amounts import Number, has_fractions, number_text
from cutwater.model.arcs import Arcs


class EdgeSet(NamedTuple):
    """A network as edges with a capacity each way, for global cuts and cut trees.

    The capacities are the user's times ``denominator``. An unlimited arc gets ``infinity``, a
    number above the value of any finite cut.
    """

    arcs: Arcs
    edges: Edges
    denominator: int
    infinity: Any

    @classmethod
    def of(cls, arcs: Arcs) -> EdgeSet:
        rows = np.flatnonzero(
            arcs.tails < arcs.heads if arcs.is_two_way else arcs.tails != arcs.heads
        )
        given = arcs.capacities[rows]
        given = given if has_fractions(given.values) else given.as_integers()
        infinite = given.is_infinite()
        infinity = math.floor(exact_sum(given.values)) + 1
        fits = given.values.dtype != object and infinity * (1 + int(infinite.sum())) < 2**61
        forward = given.values.astype(np.int64 if fits else object)
        forward[infinite] = infinity
        backward = forward if arcs.is_two_way else np.zeros_like(forward)
        edges = Edges(arcs.nodes, arcs.tails[rows], arcs.heads[rows], forward, backward)
        return cls(arcs, edges, given.denominator, infinity)

    def undirected(self) -> EdgeSet:
        """Merge the arcs between each two nodes into one edge. Both ways must be equal."""
        nodes, tails, heads, forward, backward = self.edges
        if backward is forward:
            return self
        keys = np.minimum(tails, heads) * np.int64(nodes) + np.maximum(tails, heads)
        pairs, which = np.unique(keys, return_inverse=True)
        totals = Claimed(forward).totals_by(2 * which + (tails > heads), 2 * len(pairs)).whole
        up, down = np.minimum(totals, np.array(self.infinity, totals.dtype)).reshape(-1, 2).T
        ones, others = (part.astype(np.int32) for part in divmod(pairs, nodes))
        if (up != down).any():
            pair = int(np.argmax(up != down))
            one, other = (shown(self.arcs.name(ends[pair])) for ends in (ones, others))
            there, back = (number_text(self.number(part.item(pair))) for part in (up, down))
            raise InputError(
                f"a cut tree needs an undirected network, but the capacity from {one} to {other} "
                f"is {there}, and back it is {back}. For a table of edges, pass directed=False"
            )
        return self._replace(edges=Edges(nodes, ones, others, up, up))

    def number(self, units: Any) -> Number:
        if units >= self.infinity:
            return math.inf
        return self.arcs.capacities.number(Fraction(units, self.denominator))

    def name(self, node: int) -> str:
        return shown(self.arcs.name(node))
