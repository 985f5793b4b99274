"""The explicit network by which placement is taught."""

from __future__ import annotations

from functools import partial

import numpy as np

from cutwater.boards.board import Board
from cutwater.boards.moves import piece_name
from cutwater.cells.tables import unpadded
from cutwater.cells.textbook import CellNetwork, join
from cutwater.engine.flow.arc_list import ArcList
from cutwater.exact.amounts import infinities
from cutwater.exact.combining import concatenate
from cutwater.kernels.topologies.neighbours import LEFT
from cutwater.limits import MAX_ARCS, require_at_most
from cutwater.pictures.scenes import BoardScene
from cutwater.results import Array


def placement_network(board: Board) -> CellNetwork:
    """A node for each free cell, and unlimited attacks from one colour to the other.

    Each weight is on an arc from the source to the one colour, or from the other to the sink.
    """
    attacks, free = board.attacks(), board.free
    is_left = unpadded(attacks.grid, np.asarray(attacks.cells.side)) == LEFT
    most_arcs = int(is_left.sum()) * len(attacks.cells.offsets) + int(free.sum())
    require_at_most(most_arcs, MAX_ARCS, "arcs in the network")
    lefts, rights = join(is_left, free, board.moves)
    cells = np.flatnonzero(free)
    nodes, fed = np.arange(len(cells), dtype=np.int32), is_left.ravel()[cells]
    arcs = ArcList(lefts, rights, np.zeros(len(cells), np.uint8)).with_terminals(nodes, fed)
    return CellNetwork(
        arcs,
        concatenate(infinities(len(lefts)), board.worth[cells]),
        cells,
        len(lefts),
        board.shape[1],
        partial(_pieces, board, fed),
    )


def _pieces(board: Board, is_fed: Array, flows: Array, source_side: Array, base: int) -> BoardScene:
    """Describe the placement that a minimum cut gives: the cells whose own arc is not cut."""
    free, cells = board.free, np.zeros(board.shape, bool)
    cells[free] = source_side[:-2] == is_fed
    return BoardScene(free, board.weight_table(), cells, piece_name(board.moves), "", base)
