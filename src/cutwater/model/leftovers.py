"""The costs of supply that is not used, and of demand that is not met."""

from __future__ import annotations

import math
from typing import NamedTuple

import numpy as np

from cutwater.errors import InputError
from cutwater.exact.amounts import Amounts, infinities
from cutwater.exact.combining import common_kind, concatenate
from cutwater.model.nodes import Nodes
from cutwater.results import Array


class PartialWithCosts(InputError):
    """A partial flow was asked for, although leftovers have a cost."""

    side: int  # The index in ``LeftoverCosts`` of a cost that was given.


class LeftoverCosts(NamedTuple):
    """What a unit of ``unused`` supply and a unit of ``unmet`` demand cost at each node.

    A cost of infinity means that nothing may be left over there.
    """

    unused: Amounts
    unmet: Amounts

    @property
    def kind(self) -> type:
        return common_kind({self.unused.kind, self.unmet.kind})

    def flexible(self, supplies: Amounts) -> tuple[Array, Array]:
        """The senders that may keep some supply, and the receivers that may go short."""
        senders = np.flatnonzero((supplies.values > 0) & ~self.unused.is_infinite())
        takers = np.flatnonzero((supplies.values < 0) & ~self.unmet.is_infinite())
        return senders.astype(np.int32), takers.astype(np.int32)

    def at(self, senders: Array, takers: Array) -> Amounts:
        """The costs at these senders and then at these receivers. All must be finite."""
        costs = concatenate(self.unused[senders], self.unmet[takers])
        return Amounts(costs.values, costs.denominator, costs.kind)


def read_leftover_costs(
    senders: Nodes, takers: Nodes, unused_cost: object, unmet_cost: object, is_partial: bool
) -> LeftoverCosts | None:
    """Read the two costs for a network's nodes, or for a table's rows and its columns."""
    if unused_cost is math.inf and unmet_cost is math.inf:
        return None
    sides = _read(senders, unused_cost, "unused_cost"), _read(takers, unmet_cost, "unmet_cost")
    return costs_in_force(LeftoverCosts(*sides), is_partial)


def costs_in_force(costs: LeftoverCosts, is_partial: bool) -> LeftoverCosts | None:
    """The costs, or None if all are infinite. A partial flow may have no finite cost."""
    given = [side for side, cost in enumerate(costs) if not cost.is_infinite().all()]
    if given and is_partial:
        error = PartialWithCosts(
            "partial=True ships as much as possible at any cost, but unused_cost and unmet_cost "
            "say when shipping is worth its cost: leave out partial=True. To make supplies and "
            "demands limits, give both costs, such as unused_cost=0 and a high unmet_cost"
        )
        error.side = given[0]
        raise error
    return costs if given else None


def _read(nodes: Nodes, given: object, what: str) -> Amounts:
    costs = nodes.read(given, what, what, infinities(nodes.count))
    if (endless := costs.is_infinite(-1)).any():
        raise InputError(
            f"the {what} of {nodes.title(int(endless.argmax()))} is minus infinity: give it a "
            "finite cost, or plus infinity if nothing may be left over there"
        )
    return costs
