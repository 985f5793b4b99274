"""Picks the reader for a file. NumPy is imported only for those that need it."""

from __future__ import annotations

import os
import re

from cutwater.errors import InputError
from cutwater.formats.obstacles import FreeCells, read_obstacles
from cutwater.formats.text import Text, read_below_titles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from cutwater.boards.board import Board
    from cutwater.formats.network_file import CostFile, NetworkFile


def board_layout(path: str, given: str | None) -> str:
    return given or {"csv": "csv", "tsv": "csv", "npy": "npy"}.get(_suffix(path), "obstacles")


def network_layout(path: str, given: str | None, has_terminals: bool) -> str:
    is_table = has_terminals or _suffix(path) in ("csv", "tsv", "xlsx", "xlsm")
    return given or ("csv" if is_table else "dimacs")


def opens_as_judge_layout(data: bytes) -> bool:
    """Whether the first line opens with four integers, which no line of a DIMACS file does."""
    return bool(re.match(rb"\s*(?:\d+[ \t]+){3}\d+(?!\S)", Text.of(data[:4096]).data))


def _suffix(path: str) -> str:
    stem, suffix = os.path.splitext(path.lower())
    return (os.path.splitext(stem)[1] if suffix in (".gz", ".bz2", ".xz") else suffix)[1:]


def read_free_cells(data: bytes, layout: str) -> FreeCells:
    text = Text.of(data)
    with text.not_a_network():
        if layout == "map":
            from cutwater.formats.maps import read_map

            return read_map(text)
        return read_below_titles(text, read_obstacles)


def read_board(
    data: bytes, path: str, given: str | None, labels: str | None, piece: object
) -> Board:
    """Read a board in any layout. ``given`` is the layout, if the user chose one."""
    import numpy as np

    from cutwater.boards.board import Board
    from cutwater.formats import weights
    from cutwater.formats.weight_table import read_weight_table

    layout = board_layout(path, given)
    if labels and layout != "csv":
        raise InputError(f"--labels is for --format csv, not {layout}")
    table: object
    if layout == "weights":
        text = Text.of(data)
        with text.not_a_network():
            table = read_below_titles(text, weights.read_weights)
    elif layout == "csv":
        table = read_weight_table(data, labels, format_given=given is not None)
    elif layout == "npy":
        table = weights.read_npy(data)
    else:
        rows, cols, free = read_free_cells(data, layout)
        table = np.frombuffer(free, bool).reshape(rows, cols)
    return Board(table, piece, base=1)


def read_numbered_network(data: bytes, layout: str, undirected: bool) -> NetworkFile | CostFile:
    """Read a network in the layout dimacs or judge."""
    from cutwater.formats.arc_lists import read_dimacs, read_judge
    from cutwater.formats.cost_lists import is_cost_file, read_costs

    text = Text.of(data)
    if layout == "dimacs":
        return (read_costs if is_cost_file(text) else read_dimacs)(text, undirected)
    with text.not_a_network():
        return read_below_titles(text, lambda text: read_judge(text, undirected))
