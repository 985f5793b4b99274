"""Writes the textbook network of a puzzle as a DIMACS file."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from cutwater.arithmetic.numbers import exact_sum
from cutwater.cells.textbook import CellNetwork
from cutwater.exact.amounts import number_text

_ARCS_AT_ONCE = 100_000


def write_dimacs(network: CellNetwork, total: int | Fraction) -> Iterator[bytes]:
    """Write the network, with its capacities scaled to integers.

    A comment in the file says that the puzzle's answer is ``total`` minus the maximum flow.
    """
    tails, heads, role = network.arcs
    capacities = network.capacities.as_integers()
    scale = capacities.denominator
    # Use the smallest capacity that acts as infinity, as other solvers may have only 32 bits.
    plenty = int(exact_sum(capacities.values[tails == len(role) - 2])) + 1
    answer = f"{number_text(total * scale)} - flow"
    yield (
        f"c answer = {answer if scale == 1 else f'({answer}) / {number_text(scale)}'}\n"
        f"c a capacity of {number_text(plenty)} stands for infinity\n"
    ).encode()
    yield from _node_comments(network)
    yield f"p max {len(role)} {len(tails)}\nn {len(role) - 1} s\nn {len(role)} t\n".encode()
    infinite = capacities.is_infinite()
    for start in range(0, len(tails), _ARCS_AT_ONCE):
        some = slice(start, start + _ARCS_AT_ONCE)
        amounts = capacities.values[some].astype(object)
        amounts[infinite[some]] = plenty
        columns = np.column_stack((tails[some] + 1, heads[some] + 1, amounts))
        yield ("a %d %d %d\n" * len(columns) % tuple(columns.flat)).encode()


def _node_comments(network: CellNetwork) -> Iterator[bytes]:
    for layer, cells in enumerate(np.split(network.cells, len(network.layers))):
        line = f"c node %d is (%d,%d){''.join(network.layers[layer])}\n"
        for start in range(0, len(cells), _ARCS_AT_ONCE):
            some = cells[start : start + _ARCS_AT_ONCE]
            nodes = layer * len(cells) + start + np.arange(len(some))
            columns = np.column_stack((nodes, *divmod(some, network.cols))) + 1
            yield (line * len(some) % tuple(columns.ravel().tolist())).encode()
