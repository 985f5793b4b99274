"""Records that both the engine and the checkers read, so that neither imports the other."""

from __future__ import annotations

from typing import NamedTuple

from cutwater.results import Array


class Edges(NamedTuple):
    """Edges with a capacity in each direction.

    The capacities are Python numbers, or 64-bit integers whose sum fits 62 bits.
    """

    nodes: int
    tails: Array
    heads: Array
    forward: Array
    backward: Array

    def turned(self) -> Edges:
        return self._replace(forward=self.backward, backward=self.forward)


class Flows(NamedTuple):
    """A batch of turns of the proof in ``proofs/connectivity.py``.

    ``sources`` has each turn's source, and ``counts`` the number of edges that the turn changes.
    ``edges`` lists those edges, turn after turn, and ``amounts`` their new flows from tail to head.
    """

    sources: Array
    counts: Array
    edges: Array
    amounts: Array


class Levels(NamedTuple):
    """Each node's ``group``, and each group's level as the Python integers ``overs / unders``."""

    group: Array
    overs: Array
    unders: Array

    def nearest_floats(self) -> Array:
        floats: Array = (self.overs / self.unders).astype(float)[self.group]
        return floats


class RoughFlow(NamedTuple):
    """The net flow forward along each pair.

    It is on the scale of the values times ``2**value_shift`` and the weights times
    ``2**weight_shift``.
    """

    amounts: Array
    value_shift: int
    weight_shift: int
