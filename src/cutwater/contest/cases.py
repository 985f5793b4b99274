"""Test problems for a program, each with its text, its judge and its simpler variants.

Every variant has a smaller ``size``, and is within any limits that the problem is within.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from cutwater.boards.board import Board
from cutwater.calls.flows.flow import Flow, solve_instance
from cutwater.choices import Metric
from cutwater.contest.verdicts import BoardJudge, FlowJudge, RoomJudge
from cutwater.formats.arc_lists import read_judge
from cutwater.formats.problems import (
    write_icpc_rooms,
    write_network,
    write_room,
    write_rows,
    write_weights,
)
from cutwater.formats.text import Text
from cutwater.results import Array
from cutwater.rooms.arguments import read_room
from cutwater.rooms.room import Room


@dataclass(frozen=True)
class BoardCase:
    side: int
    obstacles: Array  # Rows and columns from 0, in any order. They may repeat.
    piece: object
    weights: Array | None = None  # Of every cell. An obstacle is written as a weight of 0.

    def text(self) -> str:
        if self.weights is not None:
            return write_weights(self._table())
        return f"{self.side} {len(self.obstacles)}\n{write_rows(self.obstacles + 1)}"

    def judge(self) -> BoardJudge:
        return BoardJudge(Board(self._table(), self.piece, base=1))

    def size(self) -> tuple[int, ...]:
        total = 0 if self.weights is None else self.weights.sum(dtype=object)
        return self.side, len(self.obstacles), total

    def is_small(self) -> bool:
        return self.side <= 9

    def simpler(self) -> Iterator[BoardCase]:
        for case in self._cut_down():
            if len(case.obstacles) < case.side**2:
                yield case

    def _cut_down(self) -> Iterator[BoardCase]:
        for side in _below(self.side, least=1):
            for corner in _windows((self.side,) * 2, (side,) * 2):
                moved = self.obstacles - corner
                kept = ((moved >= 0) & (moved < side)).all(axis=1)
                window = tuple(slice(start, start + side) for start in corner)
                weights = None if self.weights is None else self.weights[window]
                yield BoardCase(side, moved[kept], self.piece, weights)
        for kept in _without_some(len(self.obstacles)):
            yield replace(self, obstacles=self.obstacles[kept])
        if self.weights is not None:
            heavy = np.flatnonzero(self.weights > 1)
            for kept in _without_some(len(heavy)):
                for lower in (1, self.weights.flat[heavy[~kept]] // 2):
                    weights = self.weights.copy()
                    weights.flat[heavy[~kept]] = lower
                    yield replace(self, weights=weights)

    def _table(self) -> Array:
        free = np.ones((self.side, self.side), bool)
        free[tuple(self.obstacles.T)] = False
        return free if self.weights is None else self.weights * free


@dataclass(frozen=True)
class RoomCase:
    heights: Array
    occupied: Array
    jump: int
    metric: Metric

    def text(self) -> str:
        return write_room(self.heights, self.occupied, self.jump)

    def room(self) -> Room:
        return read_room(self.heights, self.occupied, self.jump, self.metric, None)

    def judge(self) -> RoomJudge:
        return RoomJudge([self.room()], icpc=False)

    def size(self) -> tuple[int, ...]:
        pillars, total = int(np.count_nonzero(self.heights)), int(self.heights.sum())
        return pillars, self.heights.size, self.jump, total, int(self.occupied.sum())

    def is_small(self) -> bool:
        return self.size()[0] <= 15

    def simpler(self) -> Iterator[RoomCase]:
        pillars = np.flatnonzero(self.heights)
        for kept in _without_some(len(pillars)):
            yield self._with(pillars[~kept], 0)
        for axis, length in enumerate(self.heights.shape):
            for kept in _without_some(length):
                if kept.any():
                    heights, occupied = (
                        table.compress(kept, axis) for table in (self.heights, self.occupied)
                    )
                    yield replace(self, heights=heights, occupied=occupied)
        for jump in range(1, self.jump):
            yield replace(self, jump=jump)
        for cell in np.flatnonzero(self.occupied):
            # A lizard that leaves wears its pillar down, so the others see no change.
            emptied = replace(self, occupied=self.occupied.copy())
            emptied.occupied.flat[cell] = False
            yield emptied._with(cell, self.heights.flat[cell] - 1)
            yield emptied
        for cell in np.flatnonzero(self.heights > 1):
            yield self._with(cell, self.heights.flat[cell] - 1)

    def _with(self, cells: Array | np.intp, height: int) -> RoomCase:
        heights = self.heights.copy()
        heights.flat[cells] = height
        return replace(self, heights=heights, occupied=self.occupied & (heights > 0))


@dataclass(frozen=True)
class IcpcCase:
    """Several rooms in one input."""

    rooms: tuple[RoomCase, ...]

    def text(self) -> str:
        return write_icpc_rooms([(room.heights, room.occupied, room.jump) for room in self.rooms])

    def judge(self) -> RoomJudge:
        return RoomJudge([room.room() for room in self.rooms], icpc=True)

    def size(self) -> tuple[int, ...]:
        totals = map(sum, zip(*(room.size() for room in self.rooms), strict=True))
        return len(self.rooms), *totals

    def is_small(self) -> bool:
        return len(self.rooms) <= 2 and all(room.is_small() for room in self.rooms)

    def simpler(self) -> Iterator[IcpcCase]:
        for kept in _without_some(len(self.rooms)):
            if kept.any():
                yield IcpcCase(tuple(compress(self.rooms, kept)))
        for place, room in enumerate(self.rooms):
            for simpler in room.simpler():
                yield IcpcCase((*self.rooms[:place], simpler, *self.rooms[place + 1 :]))


@dataclass(frozen=True)
class NetworkCase:
    nodes: int
    arcs: Array  # Rows of tail, head and capacity. Nodes count from 0.
    source: int
    sink: int
    layout: str

    def text(self) -> str:
        return write_network(self.nodes, self.arcs, self.source, self.sink, self.layout)

    def flow(self) -> Flow:
        text = Text(replace(self, layout="judge").text())
        return solve_instance(read_judge(text, undirected=False).instance, "auto")

    def judge(self) -> FlowJudge:
        return FlowJudge(self.flow())

    def size(self) -> tuple[int, ...]:
        return len(self.arcs), self.nodes, self.arcs[:, 2].sum(dtype=object)

    def is_small(self) -> bool:
        return len(self.arcs) <= 15

    def simpler(self) -> Iterator[NetworkCase]:
        for kept in _without_some(len(self.arcs)):
            if kept.any():
                yield replace(self, arcs=self.arcs[kept])
        if (packed := self._packed()).nodes < self.nodes:
            yield packed
        for index, (tail, head, _) in enumerate(self.arcs.tolist()):
            gone, stays = (tail, head) if head in (self.source, self.sink) else (head, tail)
            if gone not in (self.source, self.sink) and len(self.arcs) > 1:
                arcs = np.delete(self.arcs, index, axis=0)
                arcs[:, :2][arcs[:, :2] == gone] = stays
                yield replace(self, arcs=arcs)
        capacities = self.arcs[:, 2]
        for lower in (np.minimum(capacities, 1), capacities // 1000, capacities // 2):
            if (lower < capacities).any():
                yield replace(self, arcs=np.column_stack((self.arcs[:, :2], lower)))
        for index in np.flatnonzero(capacities > 1).tolist():
            # Round numbers are easy to add up, and bisecting for the least would take long.
            capacity = int(capacities[index])
            place = 10 ** (len(str(capacity)) - 1)
            for less in sorted({1, place, -(-capacity // 2), capacity // place * place}):
                if less < capacity:
                    arcs = self.arcs.copy()
                    arcs[index, 2] = less
                    yield replace(self, arcs=arcs)

    def _packed(self) -> NetworkCase:
        """Without the nodes that are on no arc."""
        used = np.union1d(self.arcs[:, :2], (self.source, self.sink))
        arcs = np.column_stack((np.searchsorted(used, self.arcs[:, :2]), self.arcs[:, 2]))
        source, sink = np.searchsorted(used, (self.source, self.sink)).tolist()
        return NetworkCase(len(used), arcs, source, sink, self.layout)


Case = BoardCase | RoomCase | IcpcCase | NetworkCase


def _without_some(count: int) -> Iterator[Array]:
    """Yield masks of items to keep: first drop all, then each half, each quarter, and so on."""
    length = count
    while length:
        for start in range(0, count, length):
            kept = np.ones(count, bool)
            kept[start : start + length] = False
            yield kept
        length = (length + 1) // 2 if length > 1 else 0


def _below(number: int, least: int) -> list[int]:
    """Some smaller numbers, from the least up."""
    some = {*range(least, 10), number // 2, 3 * number // 4, number - 2, number - 1}
    return sorted(smaller for smaller in some if least <= smaller < number)


def _windows(shape: tuple[int, int], window: tuple[int, int]) -> list[tuple[int, int]]:
    """The corners of a few windows, spread over the whole."""
    rows, cols = (
        sorted({(length - part) * step // 2 for step in range(3)})
        for length, part in zip(shape, window, strict=True)
    )
    return [(row, col) for row in rows for col in cols]
