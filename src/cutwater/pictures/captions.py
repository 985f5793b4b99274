"""The words and numbers that the terminal and the plots share."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from fractions import Fraction

import numpy as np

from cutwater.pictures.scenes import BoardScene, RoomScene

LONGEST_TOTAL = 24
ROUGHLY = "~"


def board_title(scene: BoardScene) -> str:
    rows, cols = scene.free.shape
    pieces = counted(int(np.count_nonzero(scene.cells)), scene.piece)
    if scene.weights is not None:
        pieces += f" of total weight {label(scene.value, LONGEST_TOTAL)}"
    return f"{pieces} on the {rows}x{cols} board"


def room_title(scene: RoomScene) -> str:
    rows, cols = scene.heights.shape
    lizards = counted(int(np.count_nonzero(scene.occupied)), "lizard")
    return (
        f"{len(scene.lengths):,} of {lizards} can escape the {rows}x{cols} room\n"
        f"Jumps of up to {scene.jump}, by {scene.metric.capitalize()} distance"
    )


def with_slice(title: str, plane: str) -> str:
    """Add a line that names the slice, if the picture shows one slice of a volume."""
    return f"{title}\nThis is the slice [{plane}]" if plane else title


def printable(name: str) -> str:
    return "".join(mark if mark.isprintable() else "\ufffd" for mark in name)


def counted(count: int, noun: str) -> str:
    ending = "" if count == 1 else "es" if noun.endswith(("z", "ch")) else "s"
    return f"{count:,} {noun}{ending}"


def total(number: object) -> str:
    """Format a number for a title. A float keeps six digits, or all of those before its point."""
    if not isinstance(number, float):
        return label(number, LONGEST_TOTAL)
    text = f"{number:.0f}" if 1e5 <= abs(number) < 1e15 else f"{number:.6g}"
    return str(number) if float(text) == number else f"about {text}"


def label(number: object, longest: int) -> str:
    """Format a number exactly if it fits ``longest`` characters, or else as in ``~0.33``."""
    if isinstance(number, int | Fraction):
        # Unlike str, Decimal takes integers of any length.
        number = f"{Decimal(number.numerator)}/{Decimal(number.denominator)}".removesuffix("/1")
    text = str(number)
    if len(text) <= longest:
        return text
    above, _, below = text.partition("/")
    rounded = Context(2, Emin=MIN_EMIN, Emax=MAX_EMAX).divide(Decimal(above), Decimal(below or 1))
    style = "f" if -3 < rounded.adjusted() < 4 else ".1e"
    return ROUGHLY + format(rounded, style).replace("+", "")
