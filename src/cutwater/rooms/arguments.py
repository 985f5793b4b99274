"""Validates and copies the room that a caller passes, and restates it for the checker."""

from fractions import Fraction
from typing import Any

import numpy as np

from cutwater.cells.tables import read_table, text_rows
from cutwater.choices import METRICS, require_choice
from cutwater.errors import InputError, shown
from cutwater.inputs.labels import require_same_labels
from cutwater.inputs.numbers import read_amounts, read_whole_numbers
from cutwater.proofs.escape import EscapeProblem
from cutwater.results import Array
from cutwater.rooms.room import Room, plan

_HEIGHT_MARKS = {str(height): height for height in range(10)}
_LIZARD_MARKS = {"L": 1, "l": 1, ".": 0}


def read_room(heights: object, occupied: object, jump: object, metric: str, exits: object) -> Room:
    require_choice(metric, METRICS, "metric")
    require_same_labels({"heights": heights, "occupied": occupied, "exits": exits})
    table = read_table(_from_text(heights, _HEIGHT_MARKS, "heights"), "heights")
    shape = rows, cols = table.shape
    ratio = _read_jump(jump, rows + cols)
    plan(shape, ratio, metric, exits is None)  # Refuse before copying anything large.
    return Room(
        shape,
        _read_heights(table),
        _read_flags(_from_text(occupied, _LIZARD_MARKS, "occupied"), shape, "occupied"),
        ratio,
        metric,
        None if exits is None else _read_flags(exits, shape, "exits"),
    )


def statement(room: Room, base: int) -> EscapeProblem:
    """The room as tables. Messages about it count from ``base``."""
    exits = room.given_exits
    return EscapeProblem(
        np.asarray(room.heights).reshape(room.shape),
        np.asarray(room.lizards).reshape(room.shape) > 0,
        None if exits is None else np.asarray(exits).reshape(room.shape) > 0,
        Fraction(*room.jump),
        room.metric,
        base,
    )


def _from_text(given: object, marks: dict[str, int], what: str) -> object:
    """Read rows of text, with one character for each cell. Anything else comes back as it is."""
    if (rows := text_rows(given)) is None:
        return given
    try:
        return [[marks[mark] for mark in row.strip()] for row in rows]
    except KeyError as error:
        raise InputError(
            f"{what} has {shown(error.args[0])} in a row of text: write one of {''.join(marks)} "
            "for each cell, with no spaces, or pass numbers"
        ) from None


def _read_jump(jump: Any, longest: int) -> tuple[int, int]:
    """Read the jump as a ratio of integers, capped at ``longest``, which exceeds every distance."""
    if type(jump) is int and jump >= 0:
        return min(jump, longest), 1
    holder = np.empty(1, object)
    holder[0] = jump[()] if isinstance(jump, np.ndarray) else jump
    length = read_amounts(holder, "jump", lambda _: "jump")
    if length.first_negative() is not None:
        raise InputError("jump must be 0 or more")
    if length.infinite is not None:
        return longest, 1
    return min(length.total(), Fraction(longest)).as_integer_ratio()


def _read_heights(table: Array) -> Array:
    cols = table.shape[1]
    # A negative height sets the sign bit, and one above 255 some bit above the lowest eight.
    bits = np.bitwise_or.reduce(table, None) if table.dtype.kind in "biu" else -1
    if 0 <= bits <= 255:
        return table.astype(np.uint8, order="C").ravel()
    if bits < 0:
        table = read_whole_numbers(
            table,
            2**64,
            "heights",
            lambda cell: f"the height at {divmod(cell, cols)}",
            "heights are whole numbers from 0 to 2**64 - 1",
        )
    return table.astype(np.uint8 if table.max(initial=0) <= 255 else np.uint64, order="C").ravel()


def _read_flags(given: object, shape: tuple[int, int], what: str) -> Array:
    table = read_table(given, what)
    if table.shape != shape:
        raise InputError(f"{what} has shape {table.shape}, but heights has shape {shape}")
    if table.dtype.kind in "US":
        raise InputError(f"{what} must hold True or False for each cell, not text")
    if table.dtype != bool:
        table = read_whole_numbers(
            table,
            2,
            what,
            lambda cell: f"{what} at {divmod(cell, shape[1])}",
            "it must be True or False",
        )
    return np.not_equal(table, False, order="C").view(np.uint8).ravel()
