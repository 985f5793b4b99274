"""The most lizards out, by the fewest jumps in all: a cheapest flow on the textbook network."""

from __future__ import annotations

import numpy as np

from cutwater.arithmetic.numbers import Given
from cutwater.cells.textbook import CellNetwork
from cutwater.engine.costs.min_cost import solve_min_cost
from cutwater.engine.flow.arc_list import ArcList
from cutwater.exact.amounts import Amounts
from cutwater.exact.claims import given
from cutwater.kernels.topologies.neighbours import SINK, SOURCE
from cutwater.proofs.costs import least_cost
from cutwater.proofs.faults import require_tight
from cutwater.proofs.flow import FlowProblem
from cutwater.results import Array
from cutwater.rooms.methods import OnGrid
from cutwater.rooms.room import Room
from cutwater.rooms.routes import Traffic
from cutwater.rooms.textbook import escape_network, traffic_of


class ByFewestJumps(OnGrid):
    """Solves a room so that the most lizards get out by the fewest jumps.

    ``prices`` has a price for each node of the textbook network, which proves the jumps fewest.

    Every maximum flow fills a minimum cut, so the two sides of the cut are separate problems. On
    the sink side, all flow goes to the sink. The source side is solved with its arcs reversed, so
    all its flow goes to the source. With one target on each side, the solver's searches are short.
    """

    def __init__(self, room: Room) -> None:
        super().__init__(room)
        network = escape_network(room)
        (tails, heads, role), capacities = network.arcs, network.capacities
        side, costs = self._source_side(network), _jumps(network)
        cut, within = network.arcs.leaving(side), network.arcs.on_one_side(side)
        flows, supplies = np.zeros(len(tails), np.int64), np.zeros(len(role), np.int64)
        flows[cut] = capacities.values[cut]
        for ends in (tails, heads):
            np.add.at(supplies, ends[cut], flows[cut])
        supplies[-2:] -= self.escaped
        tails, heads = tails[within], heads[within]
        tails, heads = np.where(side[tails], (heads, tails), (tails, heads))
        apart = ArcList(tails, heads, role)
        best = solve_min_cost(apart, capacities[within], Amounts(costs[within]), Amounts(supplies))
        assert best is not None
        flows[within], prices = best.flows.values, best.prices.values.astype(np.int64)
        # Put the source side's prices below the sink side's, so that prices rise across the cut.
        self.prices = np.where(side, -1 - prices, prices)
        self._traffic = traffic_of(network, flows)

    def _source_side(self, network: CellNetwork) -> Array:
        """The nodes before the bottleneck. The lizards beyond it are cut from the source."""
        bottleneck, enclosed = (marks.ravel() for marks in self.cut())
        pillars = np.split(network.cells, 2)[0]
        return np.concatenate(((bottleneck | enclosed)[pillars], enclosed[pillars], [True, False]))

    def traffic(self) -> Traffic:
        return self._traffic


def check_fewest_jumps(room: Room, lengths: Array, prices: Array) -> None:
    """Check that the prices prove the jumps fewest. A route jumps once from each pillar."""
    network = escape_network(room)
    (tails, heads, role), capacities = network.arcs, network.capacities
    ends = role == SOURCE, role == SINK
    limits = given(capacities), capacities.is_infinite(), tails[:0], Given(tails[:0])
    problem = FlowProblem(tails, heads, *limits, *ends, str)
    require_tight(int(lengths.sum()), least_cost(problem, _jumps(network), len(lengths), prices))


def _jumps(network: CellNetwork) -> Array:
    """Return the cost of each arc: 1 for a jump, and otherwise 0. Only jumps are unlimited."""
    return network.capacities.is_infinite().astype(np.int32)
