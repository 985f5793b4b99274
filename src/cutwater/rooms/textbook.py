"""The explicit network by which escape is taught."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from cutwater.cells.textbook import CellNetwork, join
from cutwater.engine.flow.arc_list import ArcList
from cutwater.exact.amounts import Amounts, infinities, narrowest
from cutwater.exact.combining import concatenate
from cutwater.kernels.topologies.neighbours import SINK, SOURCE
from cutwater.limits import MAX_ARCS, MAX_CELLS, MAX_NODES, require_at_most
from cutwater.pictures.scenes import RoomScene
from cutwater.results import Array
from cutwater.rooms.arguments import statement
from cutwater.rooms.jumps import count_jumps, half_widths, list_jumps
from cutwater.rooms.room import Room
from cutwater.rooms.routes import Traffic, left_behind, walkable_routes


def escape_network(room: Room, tallest: int = MAX_CELLS + 1) -> CellNetwork:
    """Build the textbook network, in which each pillar is an arc from an "in" to an "out" node.

    All the "in" nodes come first. A jump is an arc from one pillar's "out" to another's "in".
    Heights are capped at ``tallest``, which by default is more than there can be lizards.
    """
    heights = np.asarray(room.heights)
    cells = np.flatnonzero(heights)
    count, widths = len(cells), half_widths(room.jump, room.metric, *room.shape)
    require_at_most(2 * count + 2, MAX_NODES, "nodes in the network")
    require_at_most(count * (count_jumps(widths) + 3), MAX_ARCS, "arcs in the network")
    pillars = heights.reshape(room.shape) > 0
    tails, heads = join(pillars, pillars, list_jumps(widths) if count else [])
    nodes = np.arange(count, dtype=np.int32)
    lizards = nodes[np.asarray(room.lizards)[cells] > 0]
    exits = nodes[np.frombuffer(room.exits(), np.uint8)[cells] > 0]
    role = np.zeros(2 * count + 2, np.uint8)
    role[-2:] = SOURCE, SINK
    graph = ArcList(
        np.concatenate((tails + count, exits + count, nodes, np.full_like(lizards, 2 * count))),
        np.concatenate((heads, np.full_like(exits, 2 * count + 1), nodes + count, lizards)),
        role,
    )
    capacities = concatenate(
        infinities(len(tails) + len(exits)),
        Amounts(narrowest(np.minimum(heights[cells], np.uint64(tallest)))),
        Amounts(np.ones_like(lizards)),
    )
    answer, halves = partial(_routes, room), (("in",), ("out",))
    return CellNetwork(
        graph, capacities, np.tile(cells, 2), len(tails), room.shape[1], answer, halves
    )


def traffic_of(network: CellNetwork, flows: Array) -> Traffic:
    (tails, heads, role), _, cells, jumps, *_ = network
    used, exits = np.flatnonzero(flows[:jumps]), np.flatnonzero(role[heads] == SINK)
    starts = np.flatnonzero(tails == len(cells))
    return Traffic(
        tails=cells[tails[used]],
        heads=cells[heads[used]],
        amounts=flows[used],
        starts=cells[heads[starts]],
        supplies=flows[starts],
        ends=cells[tails[exits]],
        deliveries=flows[exits],
    )


def cut_of(room: Room, source_side: Array) -> tuple[Array, Array]:
    """The bottleneck that a minimum cut gives, and the pillars that it encloses."""
    pillars = np.asarray(room.heights).reshape(room.shape) > 0
    landed, left = np.zeros((2, *room.shape), bool)
    landed[pillars], left[pillars] = source_side[:-2].reshape(2, -1)
    return landed & ~left, left


def room_scene(
    room: Room, cut: tuple[Array, Array], routes: tuple[Array, Array], base: int
) -> RoomScene:
    given = statement(room, base)
    return RoomScene(
        given.heights,
        given.occupied,
        left_behind(room, *routes),
        given.way_out(),
        given.exits is None,
        *cut,
        *routes,
        str(given.jump) if given.jump.denominator == 1 else f"{float(given.jump):g}",
        given.metric,
        base,
    )


def _routes(room: Room, flows: Array, source_side: Array, base: int) -> RoomScene:
    """Describe the escape that a maximum flow and its minimum cut give."""
    traffic = traffic_of(escape_network(room), flows.astype(np.int64))
    routes = walkable_routes(traffic, traffic.starts, math.prod(room.shape))
    return room_scene(room, cut_of(room, source_side), routes, base)
