"""What the textbook networks of boards and rooms share. Their last nodes are source and sink."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cutwater.engine.flow.arc_list import ArcList
from cutwater.exact.amounts import Amounts
from cutwater.geometry import fits, windows
from cutwater.model.arcs import Arcs
from cutwater.model.names import Names
from cutwater.model.network import Network, network_of
from cutwater.pictures.scenes import BoardScene, Floor, RoomScene
from cutwater.results import Array


class CellNetwork(NamedTuple):
    arcs: ArcList
    capacities: Amounts
    cells: Array  # The flat index of the cell that each node stands for.
    moves: int  # This many arcs, which come first, are attacks or jumps.
    cols: int
    answer: Callable[[Array, Array, int], BoardScene | RoomScene]  # As in a ``Floor``.
    # Each cell has a node in each layer. Its name is the row, the column and then these words.
    layers: tuple[tuple[str, ...], ...] = ((),)

    def named(self, floor: Floor) -> Network:
        """Return a ``Network`` whose nodes are named by their cells, to be drawn on ``floor``."""
        cells = np.split(self.cells, len(self.layers))[0]
        places = list(zip(*(part.tolist() for part in divmod(cells, self.cols or 1)), strict=True))
        names = [*(place + words for words in self.layers for place in places), "source", "sink"]
        listed = Names(np.fromiter(names, object, len(names)))
        floor = floor._replace(answer=self.answer)
        return network_of(Arcs(*self.arcs[:2], self.capacities, len(names), listed, floor=floor))


def join(starts: Array, targets: Array, moves: Sequence[tuple[int, int]]) -> tuple[Array, Array]:
    """List the tails and heads of all moves from a cell in ``starts`` to a cell in ``targets``.

    Both are boolean tables, and every start must be a target. The targets are numbered row by row.
    """
    number = np.cumsum(targets, dtype=np.int32).reshape(targets.shape) - 1
    tails, heads = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    for move in moves:
        if fits(targets.shape, move):
            here, there = windows(targets.shape, move)
            joined = starts[here] & targets[there]
            tails.append(number[here][joined])
            heads.append(number[there][joined])
    all_tails = np.concatenate(tails)
    by_tail = np.argsort(all_tails, kind="stable")
    return all_tails[by_tail], np.concatenate(heads)[by_tail]
