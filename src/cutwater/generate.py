"""Random boards, rooms and networks for testing a solver.

Each function makes a problem of a named family. The families are designed to catch wrong or slow
solvers. The same arguments always give the same problem.
"""

import math
from collections.abc import Iterator

import numpy as np

from cutwater.choices import BOARD_FAMILIES, NETWORK_FAMILIES, ROOM_FAMILIES, require_choice
from cutwater.errors import InputError
from cutwater.inputs.measures import read_count
from cutwater.limits import MAX_ARCS, MAX_CELLS, require_at_most
from cutwater.results import Array

Shape = tuple[int, int]
Ends = Iterator[tuple[Array | int, ...]]  # Groups of arcs, as tails and heads that broadcast.

_CLUSTER = 8
_CORRIDOR = 3
_CROWD, _SLACK = 0.8, 1.25


class Dice:
    """A source of random tables for the generators.

    It uses the raw stream of PCG64, which NumPy keeps the same in every release.
    """

    def __init__(self, seed: int) -> None:
        self.bits = np.random.PCG64(read_count(seed, "seed", 0))

    def chances(self, shape: Shape, chance: float | Array) -> Array:
        """Return a boolean table in which each cell is True with the probability ``chance``."""
        table, chance = np.empty(shape, bool), np.broadcast_to(chance, shape)
        step = max(2**20 // shape[1], 1)
        for top in range(0, shape[0], step):
            rows = slice(top, top + step)
            table[rows] = (
                self.bits.random_raw(table[rows].shape) >> np.uint64(11) < chance[rows] * 2**53
            )
        return table

    def integers(self, shape: Shape, least: int, most: int) -> Array:
        """Return a table of random whole numbers from ``least`` to ``most``, both included."""
        draws: Array = self.bits.random_raw(shape) % np.uint64(most - least + 1) + np.uint64(least)
        return draws.astype(np.min_scalar_type(most))


def board(family: str, shape: Shape, seed: int, density: float = 0.2) -> Array:
    """Make a board with obstacles, for ``place``.

    - ``family``: one of the names below.
    - ``shape``: the size of the board, as ``(rows, cols)``.
    - ``seed``: a whole number of 0 or more. The same seed gives the same board.
    - ``density``: roughly the share of cells that are obstacles.

    The families are:

    - ``"random"``: each cell is an obstacle by chance.
    - ``"clustered"``: most obstacles come in blocks of 8x8.
    - ``"lopsided"``: obstacles are more common on the dark cells than on the light ones.
    - ``"two-colours"``: one half of the board has more free light cells, and the other half more
      free dark cells. Both sides must be 6 or longer.
    - ``"long-paths"``: the free cells form one long chain of knight moves. Both sides must be 8 or
      longer, and ``density`` is ignored.
    - ``"maze"``: the free cells form a tree of corridors.

    Returns a boolean array, with True for each free cell.

    Raises ``InputError`` if the board is too small for the family, or has too many cells.

    Time: linear in the number of cells.

    >>> board("random", (2, 3), seed=0, density=0).tolist()
    [[True, True, True], [True, True, True]]
    """
    require_choice(family, BOARD_FAMILIES, "family")
    _require_size(shape, 1)
    require_at_most(math.prod(shape), MAX_CELLS, "cells")
    return _BOARDS[family](Dice(seed), shape, density)


def weights(free: Array, seed: int, heaviest: int) -> Array:
    """Give each free cell of a board a random weight, for ``place``.

    - ``free``: a boolean array with True for each free cell, as ``board`` returns.
    - ``seed``: a whole number of 0 or more. The same seed gives the same weights.
    - ``heaviest``: the largest weight that a cell may get.

    Returns an array of unsigned integers, from 1 to ``heaviest`` on free cells and 0 on obstacles.

    Time: linear in the number of cells.

    >>> weights(board("random", (2, 3), seed=0), seed=0, heaviest=9).shape
    (2, 3)
    """
    seed, heaviest = read_count(seed, "seed", 0), read_count(heaviest, "heaviest", 1)
    table: Array = Dice(seed + 2**64).integers(free.shape, 1, heaviest) * free
    return table


def room(
    family: str, shape: Shape, seed: int, density: float = 0.2, jump: int = 2, tallest: int = 3
) -> tuple[Array, Array]:
    """Make a room of pillars and lizards, for ``escape``.

    - ``family``: one of the names below.
    - ``shape``: the size of the room, as ``(rows, cols)``.
    - ``seed``: a whole number of 0 or more. The same seed gives the same room.
    - ``density``: roughly the share of pillars that have a lizard.
    - ``jump``: the length of jump for which the room is designed. Pass the same length to
      ``escape``.
    - ``tallest``: the greatest height of a pillar.

    The families are:

    - ``"random"``: each height is drawn from 0 to ``tallest``.
    - ``"tight"``: a crowded room, whose rim can let out only a little more than the crowd. Both
      sides must be longer than twice the jump, and ``density`` is ignored.
    - ``"metric-trap"``: pillars stand a diagonal jump apart, which is too far by Manhattan
      distance. The jump must be 3, or 5 or more. Both sides must be longer than twice the jump.
    - ``"crowded-rim"``: every pillar within two jumps of the outside has a lizard.
    - ``"maze"``: corridors of pillars run between gaps that are too wide to jump.
    - ``"pins"``: lizards stand at even spaces, and every height is 1.

    Returns ``(heights, occupied)``: an array of unsigned integers, and a boolean array with True
    for each lizard.

    Raises ``InputError`` if the size or the jump does not suit the family, or if the room has too
    many cells.

    Time: linear in the number of cells.

    >>> heights, occupied = room("pins", (6, 6), seed=0)
    >>> heights.shape, int(heights.max())
    ((6, 6), 1)
    """
    require_choice(family, ROOM_FAMILIES, "family")
    _require_size(shape, 1)
    require_at_most(math.prod(shape), MAX_CELLS, "cells")
    dice, lowest = Dice(seed), 0 if family == "random" else 1
    heights = dice.integers(shape, lowest, read_count(tallest, "tallest", lowest))
    occupied = dice.chances(shape, density)
    if family != "random":
        _ROOMS[family](dice, heights, occupied, jump)
    return heights, occupied & (heights > 0)


def network(family: str, nodes: int, seed: int, degree: int = 3, widest: int = 100) -> Array:
    """Make a network whose source is node 0, and whose sink is the last node.

    - ``family``: one of the names below.
    - ``nodes``: the number of nodes. It must be at least 2 for ``"random"``, and at least 4 for the
      other families.
    - ``seed``: a whole number of 0 or more. The same seed gives the same network.
    - ``degree``: roughly the number of arcs that leave each node. ``"grid"`` ignores it.
    - ``widest``: the largest capacity. Capacities are drawn from 1 to ``widest``.

    The families are:

    - ``"random"``: arcs join any nodes, so there may be loops, and parallel or opposite arcs.
    - ``"levels"``: the nodes stand in levels, and each has arcs to some nodes of the next level.
    - ``"grid"``: the nodes form a square grid, with arcs both ways between neighbours.
    - ``"matching"``: a bipartite graph lies between the source and the sink. Every capacity is 1.

    Returns an array of integers, with a row ``(tail, head, capacity)`` for each arc.

    Raises ``InputError`` if there are too few nodes for the family, or too many arcs.

    Time: linear in the number of arcs.

    >>> network("matching", 4, seed=0, degree=1).tolist()
    [[0, 1, 1], [1, 2, 1], [2, 3, 1]]
    """
    require_choice(family, NETWORK_FAMILIES, "family")
    widest = read_count(widest, "widest", 1)
    if nodes < (least := 2 if family == "random" else 4):
        raise InputError(f"this family needs a size of {least} or more: ask for more nodes")
    require_at_most(nodes * max(degree, 4), MAX_ARCS, "arcs")
    dice = Dice(seed)
    groups = [np.broadcast_arrays(*ends) for ends in _NETWORKS[family](dice, nodes, degree)]
    tails, heads = (np.concatenate([group[end].ravel() for group in groups]) for end in (0, 1))
    capacities = dice.integers((1, len(tails)), 1, 1 if family == "matching" else widest)[0]
    kind = np.int64 if widest < 2**63 else np.uint64
    return np.column_stack([column.astype(kind) for column in (tails, heads, capacities)])


def _require_size(shape: Shape, least: int) -> None:
    if min(shape) < least:
        raise InputError(f"this family needs a size of {least} or more, in both rows and columns")


def _dark(shape: Shape) -> Array:
    dark: Array = (np.arange(shape[0]) % 2 == 1)[:, None] ^ (np.arange(shape[1]) % 2 == 1)
    return dark


def _scattered(dice: Dice, shape: Shape, density: float) -> Array:
    return ~dice.chances(shape, density)


def _clustered(dice: Dice, shape: Shape, density: float) -> Array:
    blocks = dice.chances((shape[0] // _CLUSTER + 1, shape[1] // _CLUSTER + 1), density * 0.9)
    blocked = blocks.repeat(_CLUSTER, 0).repeat(_CLUSTER, 1)[: shape[0], : shape[1]]
    return ~blocked & _scattered(dice, shape, density * 0.1)


def _lopsided(dice: Dice, shape: Shape, density: float) -> Array:
    return ~dice.chances(shape, np.where(_dark(shape), 1.2 * density, 0.8 * density))


def _two_colours(dice: Dice, shape: Shape, density: float) -> Array:
    """Light cells outnumber dark ones on the left of a wall, and dark ones on the right."""
    _require_size(shape, 6)
    wall = shape[1] // 2 - 1
    scarce = _dark(shape) ^ (np.arange(shape[1]) > wall)
    doomed = dice.chances(shape, 2 * density)
    doomed[:2, :2] = doomed[:2, -2:] = True
    free: Array = ~(scarce & doomed)
    free[:, wall : wall + 2] = False
    return free


def _long_paths(dice: Dice, shape: Shape, density: float) -> Array:
    """One chain of knight moves, which zigzags along every fourth row and turns at the sides."""
    _require_size(shape, 8)
    free = np.zeros(shape, bool)
    last = (shape[1] - 3) // 4 * 4 + 1
    bands = (shape[0] + 2) // 4
    free[: 4 * bands : 4, 1 : last + 1 : 4] = free[1 : 4 * bands : 4, 3:last:4] = True
    free[2 : 4 * bands - 4 : 8, last + 1] = free[6 : 4 * bands - 4 : 8, 0] = True
    # Keep the chain's length even. A greedy matching then goes wrong at the first turn, and leaves
    # both ends unmatched.
    dropped = 4 * int(dice.integers((1, 1), 0, last // 4 - 1)[0, 0])
    tail = np.s_[last - dropped :] if bands % 2 else np.s_[: dropped + 2]
    free[4 * bands - 4 :, tail] = False
    return free


def _maze(dice: Dice, shape: Shape, wall: int) -> Array:
    """Square chambers, each open to the one above or the one on its left: a tree of corridors."""
    pitch = _CORRIDOR + wall
    chambers = shape[0] // pitch + 1, shape[1] // pitch + 1
    upward = dice.chances(chambers, 0.5)
    upward[0], upward[:, 0] = False, True
    cells = np.zeros((chambers[0], pitch, chambers[1], pitch), bool)
    cells[:, wall:, :, wall:] = True
    cells[:, :wall, :, wall:] = upward[:, None, :, None]
    cells[:, wall:, :, :wall] = ~upward[:, None, :, None]
    return cells.reshape(chambers[0] * pitch, -1)[: shape[0], : shape[1]]


def _knight_maze(dice: Dice, shape: Shape, density: float) -> Array:
    return _maze(dice, shape, wall=2) & _scattered(dice, shape, density / 4)


def _lizard_maze(dice: Dice, heights: Array, occupied: Array, jump: int) -> None:
    heights *= _maze(dice, heights.shape, wall=max(min(jump, max(heights.shape)), 1))


def _metric_trap(dice: Dice, heights: Array, occupied: Array, jump: int) -> None:
    """Keep only pillars a diagonal step apart. The step is in range only by Euclidean distance."""
    step = math.isqrt(jump**2 // 2)
    if 2 * step <= jump:
        raise InputError(
            "the family metric-trap needs a jump of 3, or 5 and up: for shorter jumps and for 4, "
            "Euclidean and Manhattan distance allow the same diagonal steps"
        )
    _require_size(heights.shape, 2 * jump + 1)
    down, right = (np.arange(length) - jump for length in heights.shape)
    heights *= (
        (down % step == 0)[:, None]
        & (right % step == 0)
        & ((down[:, None] + right) % (2 * step) == 0)
    )
    occupied &= ~_rim(heights.shape, jump)
    occupied[jump, jump] = True


def _crowded_rim(dice: Dice, heights: Array, occupied: Array, jump: int) -> None:
    """Every pillar near the rim has a lizard, so all routes from inside cross occupied ones."""
    occupied |= _rim(heights.shape, 2 * jump)


def _pins(dice: Dice, heights: Array, occupied: Array, jump: int) -> None:
    """A lattice of pins on pillars of height 1, so that routes cannot cross."""
    pitch = round(math.sqrt(heights.size / max(int(occupied.sum()), 1)))
    heights[...], occupied[...] = 1, False
    occupied[pitch // 2 :: pitch, pitch // 2 :: pitch] = True


def _tight(dice: Dice, heights: Array, occupied: Array, jump: int) -> None:
    """Crowd the room, then thin the rim or the crowd until the rim has a little room to spare."""
    _require_size(heights.shape, 2 * jump + 1)
    heights *= dice.chances(heights.shape, 1 / math.sqrt(max(jump, 1)))
    occupied[...] = dice.chances(heights.shape, _CROWD) & (heights > 0)
    rim = _rim(heights.shape, jump)
    needed = _SLACK * int(occupied[~rim].sum())
    spare = int(heights[rim].sum(dtype=object)) - int(occupied[rim].sum())
    if spare > needed:
        heights *= ~rim | dice.chances(heights.shape, needed / spare)
    elif spare:
        occupied &= rim | dice.chances(heights.shape, spare / needed)


def _rim(shape: Shape, depth: int) -> Array:
    near = np.ones(shape, bool)
    near[depth : max(shape[0] - depth, 0), depth : max(shape[1] - depth, 0)] = False
    return near


def _picks(dice: Dice, shape: Shape, count: int) -> Array:
    return dice.integers(shape, 0, count - 1).astype(np.int64)


def _any_arcs(dice: Dice, nodes: int, degree: int) -> Ends:
    """Yield random arcs, which may be loops, be parallel, enter the source or leave the sink."""
    yield tuple(_picks(dice, (2, nodes * degree), nodes))
    near_ends = _picks(dice, (2, max(nodes * degree // 8, 1)), nodes)
    yield from ((0, near_ends[0]), (near_ends[1], nodes - 1))


def _levels(dice: Dice, nodes: int, degree: int) -> Ends:
    """Yield arcs from each level to the next. n nodes form about sqrt(n) levels of equal size."""
    width, inner = math.isqrt(nodes - 2), np.arange(1, nodes - 1)
    next_level = (inner - 1) // width * width + width + 1
    goes_on = next_level < nodes - 1
    starts = next_level[goes_on, None]
    picks = _picks(dice, (len(starts), degree), width) % (nodes - 1 - starts)
    yield from ((0, inner[:width]), (inner[goes_on, None], starts + picks))
    yield inner[-width:], nodes - 1


def _grid(dice: Dice, nodes: int, degree: int) -> Ends:
    width, inner = math.isqrt(nodes - 2), np.arange(1, nodes - 1)
    yield 0, inner[:width]
    for ones, step in ((inner[:-width], width), (inner[:-1][inner[:-1] % width != 0], 1)):
        yield from ((ones, ones + step), (ones + step, ones))
    yield inner[-width:], nodes - 1


def _matching(dice: Dice, nodes: int, degree: int) -> Ends:
    lefts, rights = np.array_split(np.arange(1, nodes - 1), 2)
    partners = rights[_picks(dice, (len(lefts), degree), len(rights))]
    yield from ((0, lefts), (lefts[:, None], partners), (rights, nodes - 1))


_BOARDS = {
    "random": _scattered,
    "clustered": _clustered,
    "lopsided": _lopsided,
    "two-colours": _two_colours,
    "long-paths": _long_paths,
    "maze": _knight_maze,
}
_ROOMS = {
    "metric-trap": _metric_trap,
    "crowded-rim": _crowded_rim,
    "maze": _lizard_maze,
    "pins": _pins,
    "tight": _tight,
}
_NETWORKS = {"random": _any_arcs, "levels": _levels, "grid": _grid, "matching": _matching}
