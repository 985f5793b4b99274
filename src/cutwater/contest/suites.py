"""Whole sets of tests within the judges' limits: samples, edge cases, families and the largest.

Each test comes with a few words on what it is for. The same seed gives the same set.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice, product

import numpy as np

from cutwater import generate
from cutwater.choices import BOARD_FAMILIES, METRICS, NETWORK_FAMILIES, ROOM_FAMILIES, Metric
from cutwater.contest import sampling
from cutwater.contest.cases import BoardCase, IcpcCase, NetworkCase, RoomCase
from cutwater.contest.sampling import ARCS, BOARD_SIDE, CAPACITY, NODES, ROOM_SIDE, TALLEST
from cutwater.results import Array
from cutwater.rooms.arguments import read_room

# From the problems that ``stress`` tries, every third is taken, up to this many.
_VARIED, _STRIDE = 8, 3
_MOST_TRIES = 40  # For a room in which some lizards escape and some do not.


def boards(seed: int, piece: object, reach: int) -> Iterator[tuple[str, BoardCase]]:
    """Yield each test board with its purpose. ``reach`` is the piece's longest step."""
    seeds, top = count(seed << 32), BOARD_SIDE

    def board(family: str, side: int, density: float) -> BoardCase:
        free = generate.board(family, (side, side), next(seeds), density)
        return BoardCase(side, np.argwhere(~free)[: side**2 - 1], piece)

    yield "sample", BoardCase(3, np.array([[0, 0], [2, 2]]), piece)
    yield "sample", board("random", 6, 0.25)
    for side in range(1, 6):
        yield f"{side}x{side} with no obstacles", board("random", side, 0)
    yield "one free cell", board("random", 4, 1)
    once = board("random", 12, 0.2)
    yield "repeated obstacles", replace(once, obstacles=np.vstack([once.obstacles[::-1]] * 2))
    varied = islice(sampling.boards(seed, piece, reach), 12, None, _STRIDE)
    yield from (("small and varied", case) for case in islice(varied, _VARIED))
    for side, family in product((40, top), BOARD_FAMILIES):
        yield f"{family}, {side}x{side}", board(family, side, 0.25)
    for density in (0.05, 0.1, 0.5):
        yield f"{top}x{top}, {density:.0%} blocked", board("random", top, density)
    for side in (top - 1, top):
        yield f"{side}x{side} with no obstacles", board("random", side, 0)
    yield "the most obstacles", board("random", top, 1)


def rooms(seed: int, metric: Metric) -> Iterator[tuple[str, RoomCase]]:
    seeds, top = count(seed << 32), (ROOM_SIDE, ROOM_SIDE)

    def room(family: str, shape: tuple[int, int], jump: int, density: float = 0.6) -> RoomCase:
        """Generate rooms until one passes ``_is_telling``. Few random rooms trap a lizard."""
        for _ in range(_MOST_TRIES):
            made = generate.room(family, shape, next(seeds), density, jump, TALLEST)
            if _is_telling(case := RoomCase(*made, jump, metric)):
                break
        return case

    def full(shape: tuple[int, int], jump: int, height: int, lizards: bool = True) -> RoomCase:
        return RoomCase(np.full(shape, height), np.full(shape, lizards), jump, metric)

    yield "sample", room("tight", (5, 6), 1)
    yield "sample", room("tight", (7, 8), 2)
    yield "one cell with no pillar", full((1, 1), 1, 0, lizards=False)
    yield "one lizard", full((1, 1), 1, 1)
    yield "one row", full((1, ROOM_SIDE), 1, 1)
    yield "one column", full((ROOM_SIDE, 1), 2, 2)
    yield "no lizards", full((6, 6), 1, 2, lizards=False)
    yield "a jump wider than the room", full((3, 3), 4, 1)
    yield "one lizard is left behind", full((3, 3), 1, 1)
    for jump in range(1, sampling.LONGEST_JUMP + 1):
        yield f"just in and just out of a jump of {jump} from each wall", _at_walls(jump, metric)
    for jump, shape in zip(count(1), [(7, 19), (18, 9), (12, 17), (19, 14)], strict=False):
        yield f"tight, jump {jump}", room("tight", shape, jump)
    varied = filter(_is_telling, islice(sampling.rooms(seed, metric), 12, 1000))
    yield from (("varied", case) for case in islice(varied, _VARIED))
    for family in ROOM_FAMILIES:
        jump = {"metric-trap": 3, "maze": 2, "crowded-rim": 2}.get(family, 1)
        yield f"{family}, largest", room(family, top, jump, 0.25 if family == "pins" else 0.6)
    for jump in range(2, sampling.LONGEST_JUMP + 1):
        yield f"tight, largest, jump {jump}", room("tight", top, jump)
    yield "the most lizards", full(top, 1, TALLEST)
    yield "the most jumps", full(top, sampling.LONGEST_JUMP, TALLEST)


def icpc_rooms(seed: int, metric: Metric) -> Iterator[tuple[str, IcpcCase]]:
    """The same rooms as ``rooms`` gives, several to a file."""
    singles = [case for _, case in rooms(seed, metric)]
    samples, edges, rest = singles[:2], singles[2:13], singles[13:]
    yield "samples", IcpcCase(tuple(samples))
    yield "a single room", IcpcCase((rest[0],))
    yield "edge cases", IcpcCase(tuple(edges))
    yield "every family", IcpcCase(tuple(rest))
    yield "small rooms after large ones", IcpcCase(tuple(singles[::-2]))
    yield "the most rooms, all full", IcpcCase((singles[-1],) * sampling.ICPC_ROOMS)


def networks(seed: int, layout: str) -> Iterator[tuple[str, NetworkCase]]:
    seeds = count(seed << 32)

    def listed(*arcs: tuple[int, int, int], source: int = 0) -> NetworkCase:
        """The sink is the last node, or the first if the source is not."""
        rows = np.array(arcs)
        nodes = int(rows[:, :2].max()) + 1
        return NetworkCase(nodes, rows, source, 0 if source else nodes - 1, layout)

    def network(family: str, nodes: int, degree: int, widest: int) -> NetworkCase:
        arcs: Array = generate.network(family, nodes, next(seeds), degree, widest)[::-1][:ARCS]
        return NetworkCase(nodes, arcs, 0, nodes - 1, layout)

    yield "sample", listed((0, 1, 5), (0, 2, 3), (1, 2, 2), (1, 3, 2), (2, 3, 4))
    yield "sample", network("levels", 8, 2, 9)
    yield "one arc", listed((0, 1, 7))
    yield "no path", listed((0, 1, 5), (2, 1, 5), (2, 3, 5))
    yield "a capacity of 0", listed((0, 1, 4), (1, 2, 0))
    yield "parallel arcs", listed((0, 1, 3), (0, 1, 4), (1, 2, 1), (1, 2, 9))
    yield "opposite arcs and loops", listed((0, 1, 3), (1, 0, 8), (1, 1, 5), (1, 2, 9), (2, 1, 2))
    yield "other terminals", listed((2, 1, 6), (1, 0, 4), (0, 3, 9), (2, 3, 1), source=2)
    detours = [(0, 1), (1, 2), (2, 7), (0, 3), (3, 4), (4, 2), (1, 5), (5, 6), (6, 7)]
    yield "the shortest path must be undone", listed(*((*ends, 1) for ends in detours))
    yield "a flow beyond 32 bits", listed(*[(0, 1, CAPACITY), (1, 2, CAPACITY)] * 3)
    varied = islice(sampling.networks(seed, layout), 12, None, _STRIDE)
    yield from (("small and varied", case) for case in islice(varied, _VARIED))
    for family in NETWORK_FAMILIES:
        yield f"{family}, 40 nodes", network(family, 40, 3, 100)
    for family in NETWORK_FAMILIES:
        yield f"{family}, largest", network(family, NODES, ARCS // NODES, CAPACITY)
    yield "the longest path", listed(*((node, node + 1, 999 - node) for node in range(NODES - 1)))


def _is_telling(case: RoomCase) -> bool:
    """Whether some lizards escape and some do not, and the metric matters if it can."""
    room = case.heights, case.occupied, case.jump
    trapped = {metric: read_room(*room, metric, None).solve().stranded() for metric in METRICS}
    distinct = len(set(trapped.values()))
    return 0 < trapped[case.metric] < case.occupied.sum() and distinct >= 2 + (case.jump > 2)


def _at_walls(jump: int, metric: Metric) -> RoomCase:
    """One room with a lone lizard on each side of the reach of each wall.

    They stand on pillars of height 1, so that none can help another.
    """
    side = ROOM_SIDE
    heights = np.zeros((side, side), int)
    for _ in range(4):
        heights[jump - 1, side // 2 - 2] = heights[jump, side // 2 + 2] = 1
        heights = np.rot90(heights).copy()
    return RoomCase(heights, heights > 0, jump, metric)
