"""Pieces and their moves, and colourings of the board in which every move changes colour."""

from __future__ import annotations

import math
import operator

from cutwater.errors import InputError, shown

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Move = tuple[int, int]

LEAPS = {
    "knight": (1, 2),
    "wazir": (0, 1),
    "ferz": (1, 1),
    "dabbaba": (0, 2),
    "alfil": (2, 2),
    "camel": (1, 3),
    "zebra": (2, 3),
    "giraffe": (1, 4),
}
_BY_LINES = ". Instead, give max_matching the stretches of {} that cross at free cells"
_UNSOLVABLE = {
    "king": "",
    "queen": "",
    "rook": _BY_LINES.format("rows and columns"),
    "bishop": _BY_LINES.format("diagonals"),
}


def moves_of(piece: Any) -> list[Move]:
    """Every (rows, columns) by which the piece attacks or is attacked."""
    if isinstance(piece, str):
        if piece.lower() in _UNSOLVABLE:
            raise InputError(
                f"a flow cannot place {piece.lower()}s: three can all attack each other, so the "
                f"cells do not split into two sides{_UNSOLVABLE[piece.lower()]}"
            )
        if piece.lower() not in LEAPS:
            raise InputError(
                f"there is no piece {shown(piece)}: name one of {', '.join(LEAPS)}, or give a leap"
            )
        piece = LEAPS[piece.lower()]
    try:
        given = list(piece)
        if given and not hasattr(given[0], "__len__"):
            a, b = map(operator.index, given)
            given = [(a, b), (a, -b), (b, a), (b, -a)]
        moves = {(operator.index(down), operator.index(right)) for down, right in given}
    except (TypeError, ValueError):
        raise InputError(
            "a piece is a name, a leap (a, b) or a list of (row, col) moves in whole numbers, "
            f"not {shown(piece)}"
        ) from None
    if (0, 0) in moves:
        raise InputError("the move (0, 0) would make a piece attack itself: leave it out")
    return sorted(moves | {(-down, -right) for down, right in moves})


def piece_name(moves: list[Move]) -> str:
    a, b = sorted(map(abs, moves[0])) if moves else LEAPS["knight"]
    if moves != moves_of((a, b)):
        return "piece"
    return next((name for name, leap in LEAPS.items() if leap == (a, b)), f"({a}, {b}) leaper")


def striped_colouring(moves: list[Move], rows: int, cols: int) -> tuple[bytes, bytes] | None:
    """Colour the rows and columns so that each move changes the colour of exactly one of the two.

    Returns None if stripes cannot do this, which never happens for a single leap. A stripe is as
    wide as the largest power of two that divides all steps along its axis. A step then changes
    colour exactly when it crosses an odd number of stripes.
    """
    row_width = _even_part([down for down, _ in moves])
    col_width = _even_part([right for _, right in moves])
    for by_row, by_col in ((1, 1), (1, 0), (0, 1)):
        if all(
            (by_row * down // row_width + by_col * right // col_width) % 2 for down, right in moves
        ):
            return _stripes(rows, row_width, by_row), _stripes(cols, col_width, by_col)
    return None


def _even_part(steps: list[int]) -> int:
    divisor = math.gcd(*steps)
    return divisor & -divisor or 1


def _stripes(length: int, width: int, colour: int) -> bytes:
    return ((bytes(width) + bytes([colour]) * width) * (length // (2 * width) + 1))[:length]
