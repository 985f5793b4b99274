"""What a drawing shows. Tables are shaped like the board, and labels count from ``base``."""

from typing import NamedTuple

from cutwater.results import Array


class BoardScene(NamedTuple):
    free: Array
    weights: Array | None  # The caller's own kind of number, and 0 on obstacles.
    cells: Array
    piece: str  # Such as "knight", "(2, 4) leaper" or "piece".
    value: str
    base: int


class RoomScene(NamedTuple):
    heights: Array
    occupied: Array
    staying: Array
    way_out: Array  # True where a lizard can leave the room.
    by_rim: bool  # False if the caller gave the exits.
    bottleneck: Array
    enclosed: Array  # The pillars that the bottleneck cuts off from every way out.
    steps: Array  # The flat cells of all routes, end to end and in order.
    lengths: Array  # How many cells each route has.
    jump: str
    metric: str
    base: int
