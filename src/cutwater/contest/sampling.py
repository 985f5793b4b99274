"""Endless varied problems within the judges' limits, the same for the same seed.

They start tiny and grow, so that a fault is met where it is easy to see. Every so often one is
as large as the limits allow.
"""

from collections.abc import Iterator, Sequence
from itertools import count, islice
from typing import TypeVar

import numpy as np

from cutwater import generate
from cutwater.choices import BOARD_FAMILIES, NETWORK_FAMILIES, ROOM_FAMILIES, Metric
from cutwater.contest.cases import BoardCase, IcpcCase, NetworkCase, RoomCase
from cutwater.results import Array

Item = TypeVar("Item")

# The limits of Luogu's P3355, P2472 and P3376.
BOARD_SIDE = 200
ROOM_SIDE, LONGEST_JUMP, TALLEST = 20, 4, 3
ICPC_ROOMS = 25  # In one input of the 2005 Mid-Central contest, which has the same rooms.
NODES, ARCS, CAPACITY = 200, 5000, 2**31 - 1

_FIRST_LARGE, _PER_LARGE = 39, 20  # Large problems are slow to run, and find few faults.


class _Draws:
    """The random choices for problem ``number``."""

    def __init__(self, seed: int, number: int) -> None:
        self.number, self.seed = number, seed << 32 | number
        self.dice = generate.Dice(self.seed + 2**128)
        self.is_large = number >= _FIRST_LARGE and (number - _FIRST_LARGE) % _PER_LARGE == 0

    def between(self, least: int, most: int) -> int:
        return int(self.dice.integers((1, 1), least, most)[0, 0])

    def one_of(self, items: Sequence[Item]) -> Item:
        return items[self.between(0, len(items) - 1)]

    def size(self, least: int, usual: int, most: int) -> int:
        """Draw a size. The upper limit grows with the problem's number, up to ``usual``.

        Most draws are in the upper half of the range. A large problem may reach ``most``.
        """
        if self.is_large:
            return self.one_of((most, self.between(usual, most)))
        top = min(least + self.number // 2, usual)
        return self.between(self.one_of((least, *[(least + top + 1) // 2] * 3)), top)

    def order(self, length: int) -> Array:
        return np.argsort(self.dice.integers((1, length), 0, 2**32)[0], kind="stable")


def boards(seed: int, piece: object, reach: int) -> Iterator[BoardCase]:
    """Yield random boards without end. ``reach`` is the piece's longest step."""
    for number in count():
        draws = _Draws(seed, number)
        side = draws.size(1, min(max(draws.one_of((9, 9, 9, 20)), 3 * reach), 60), BOARD_SIDE)
        family = draws.one_of(BOARD_FAMILIES) if side > 9 else "random"
        density = draws.one_of((0, 0.05, 0.1, 0.2, 0.2, 0.3, 0.3, 0.4, 0.7))
        obstacles = np.argwhere(~generate.board(family, (side, side), draws.seed, density))
        if draws.between(0, 2) == 0:
            obstacles = np.vstack((obstacles, obstacles[draws.order(len(obstacles))][::3]))
        if draws.between(0, 1):
            obstacles = obstacles[draws.order(len(obstacles))]
        yield BoardCase(side, obstacles[: side**2 - 1], piece)


def rooms(seed: int, metric: Metric) -> Iterator[RoomCase]:
    for number in count():
        draws = _Draws(seed, number)
        shape = draws.size(1, ROOM_SIDE, ROOM_SIDE), draws.size(1, ROOM_SIDE, ROOM_SIDE)
        # Every lizard leaves at once unless the room is wider than two jumps.
        longest = min(max((min(shape) - 1) // 2, 1), LONGEST_JUMP)
        jump = draws.between(1, draws.one_of((LONGEST_JUMP, *[longest] * 7)))
        family = draws.one_of((*ROOM_FAMILIES, *["tight"] * 10))
        if family == "metric-trap":
            jump = 3
        if min(shape) <= 2 * jump:
            family = "random"
        density, tallest = draws.one_of((0.1, 0.3, 0.6, 1)), draws.between(1, TALLEST)
        room = generate.room(family, shape, draws.seed, density, jump, tallest)
        yield RoomCase(*room, jump, metric)


def icpc_rooms(seed: int, metric: Metric) -> Iterator[IcpcCase]:
    """The same rooms as ``rooms`` gives, a few to an input."""
    singles = rooms(seed, metric)
    for number in count():
        draws = _Draws(seed, number)
        length = ICPC_ROOMS if draws.is_large else draws.between(1, 4)
        yield IcpcCase(tuple(islice(singles, length)))


def networks(seed: int, layout: str) -> Iterator[NetworkCase]:
    for number in count():
        draws = _Draws(seed, number)
        nodes = draws.size(2, 30, NODES)
        family = draws.one_of(NETWORK_FAMILIES) if nodes >= 4 else "random"
        degree = draws.between(2, ARCS // nodes if draws.is_large else 4)
        widest = draws.one_of((1, 3, 10, 1000, CAPACITY))
        arcs = generate.network(family, nodes, draws.seed, degree, widest)[:ARCS]
        if draws.between(0, 3) == 0:
            arcs[draws.order(len(arcs))[: len(arcs) // 8], 2] = 0
        name = draws.order(nodes) if draws.between(0, 1) else np.arange(nodes)
        arcs[:, :2] = name[arcs[:, :2]]
        yield NetworkCase(nodes, arcs[draws.order(len(arcs))], int(name[0]), int(name[-1]), layout)
