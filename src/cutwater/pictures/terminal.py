"""Boards and rooms as ASCII text. Colour only repeats what the characters already say."""

import textwrap
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from cutwater.pictures.captions import ROUGHLY, board_title, counted, label, room_title
from cutwater.pictures.scenes import BoardScene, RoomScene

MOST_ROWS = 200
MOST_ROUTES = 200
LONGEST_LABEL = 8

# ANSI styles.
PLAIN, FAINT, BLUE, RED, REVERSED = "", "2", "1;94", "1;31", "7"


class Span(NamedTuple):
    text: str
    style: str = PLAIN


Cell = list[Span]

OBSTACLE, FREE, NO_PILLAR = Span("#"), Span(".", FAINT), Span(".", FAINT)
ESCAPES, STAYS = Span("E", BLUE), Span("S", RED)
BOTTLENECK, EXIT, BLANK = Span("*", REVERSED), Span(">"), Span(" ")


def draw_board(scene: BoardScene, colour: bool, width: int) -> str:
    """The placement in ``width`` columns, or one line that says what to use instead."""
    shape = scene.free.shape
    if not _may_fit(shape, width):
        return _too_large(shape, "board")
    piece = Span("N" if scene.piece == "knight" else "@", BLUE)
    if scene.weights is None:
        cells = [
            [BLANK, piece if taken else FREE if free else OBSTACLE]
            for free, taken in zip(scene.free.flat, scene.cells.flat, strict=True)
        ]
        taken_key, free_key = (piece, scene.piece), (FREE, "free cell")
    else:
        weights = _labels(scene.weights.ravel().tolist())
        cells = list(map(_weighted_cell, weights, scene.free.flat, scene.cells.flat))
        taken_key = Span("[w]", BLUE), f"{scene.piece} on weight w"
        free_key = Span("w"), "free cell of weight w"
    grid = _grid(cells, shape, scene.base, colour, width, trailing=int(scene.weights is not None))
    if grid is None:
        return _too_large(shape, "board")
    keys = [
        (*taken_key, scene.cells.any()),
        (*free_key, (scene.free & ~scene.cells).any()),
        (OBSTACLE, "obstacle", not scene.free.all()),
        _rounding_key(cells),
    ]
    return _page(_wrapped(board_title(scene), width), grid, _legend(keys, colour, width))


def draw_room(scene: RoomScene, colour: bool, width: int) -> str:
    """The room and its routes in ``width`` columns, or one line that says what to use instead."""
    scene, shape = scene.as_drawn(), scene.shape
    if not _may_fit(shape, width):
        return _too_large(shape, "room")
    trailing = 2 if scene.by_rim else 3
    cells = _room_cells(scene, trailing)
    grid = _grid([[BLANK, *cell] for cell in cells], shape, scene.base, colour, width, trailing)
    if grid is None:
        # Try again with no gaps between cells. The contest's largest room then fits 80 columns.
        grid = _grid(cells, shape, scene.base, colour, width, trailing)
    if grid is None:
        return _too_large(shape, "room")
    keys = [
        (Span("1, 2, ..."), "pillar height", scene.heights.any()),
        (NO_PILLAR, "no pillar", not scene.heights.all()),
        (ESCAPES, "lizard that escapes", len(scene.lengths)),
        (STAYS, "lizard that stays", scene.staying.any()),
        (BOTTLENECK, "bottleneck", scene.bottleneck.any()),
        (EXIT, "exit", not scene.by_rim and scene.way_out.any()),
        _rounding_key(cells),
    ]
    title = _wrapped(room_title(scene), width)
    return _page(title, grid, _legend(keys, colour, width), _routes(scene, width))


def _may_fit(shape: tuple[int, ...], width: int) -> bool:
    """Whether the board might fit the terminal. This quick test saves formatting a huge one."""
    rows, cols = shape
    return rows <= MOST_ROWS and 2 * cols <= width


def _too_large(shape: tuple[int, ...], noun: str) -> str:
    rows, cols = shape
    return f"The {rows}x{cols} {noun} is too large for the terminal: use --plot FILE or --json."


def _labels(numbers: list[object]) -> list[str]:
    return [label(number, LONGEST_LABEL) for number in numbers]


def _weighted_cell(weight: str, free: bool, taken: bool) -> Cell:
    if taken:
        return [Span(f"[{weight}]", BLUE)]
    return [BLANK, Span(weight) if free else OBSTACLE, BLANK]


def _room_cells(scene: RoomScene, most_marks: int) -> list[Cell]:
    """Format each cell as its height and then its marks, padded so that heights line up."""
    kinds = [
        (ESCAPES, scene.occupied & ~scene.staying),
        (STAYS, scene.staying),
        (BOTTLENECK, scene.bottleneck),
        (EXIT, scene.way_out & (not scene.by_rim)),
    ]
    cells = []
    for index, height in enumerate(_labels(scene.heights.ravel().tolist())):
        marks = [mark for mark, where in kinds if where.flat[index]]
        pillar = NO_PILLAR if height == "0" else Span(height)
        cells.append([pillar, *marks, *[BLANK] * (most_marks - len(marks))])
    return cells


def _grid(
    cells: list[Cell], shape: tuple[int, ...], base: int, colour: bool, width: int, trailing: int
) -> list[str] | None:
    """Lay out the cells with row and column numbers, or return None if they exceed ``width``.

    Cells are aligned right. A column's number ends ``trailing`` characters before its cells end.
    """
    if not cells:
        return []
    rows, cols = shape
    pitch, margin = max(map(_length, cells)), len(str(rows - 1 + base))
    if margin + 1 + pitch * cols > width:
        return None
    lines = [" " * (margin + 1) + line for line in _column_numbers(cols, base, pitch, trailing)]
    for row in range(rows):
        drawn = (
            " " * (pitch - _length(cell)) + _painted(cell, colour)
            for cell in cells[row * cols : (row + 1) * cols]
        )
        lines.append(f"{row + base:>{margin}} {''.join(drawn)}")
    return [line.rstrip() for line in lines]


def _column_numbers(cols: int, base: int, pitch: int, trailing: int) -> list[str]:
    """Format the heading of column numbers. Numbers that would touch are written downwards."""
    numbers = [str(col + base) for col in range(cols)]
    digits = len(numbers[-1])
    lines: Iterable[Iterable[str]] = [numbers]
    if digits > pitch - max(trailing, 1):
        lines = zip(*(number.rjust(digits) for number in numbers), strict=True)
    return ["".join((part + " " * trailing).rjust(pitch) for part in line) for line in lines]


def _routes(scene: RoomScene, width: int) -> list[str]:
    ends = np.cumsum(scene.lengths[:MOST_ROUTES])
    if not len(ends):
        return []
    lines = _wrapped("Routes in order, as (row,column):", width)
    margin = len(str(len(ends)))
    for number, route in enumerate(np.split(scene.steps, ends)[:-1], 1):
        places = np.column_stack(divmod(route, scene.heights.shape[1])) + scene.base
        stops = "".join(f"({row},{col}) -> " for row, col in places.tolist())
        lines += _wrapped(f"{number:>{margin}}. {stops}out", width, indent=margin + 2)
    if unlisted := len(scene.lengths) - len(ends):
        lines += _wrapped(f"Use --json for the other {counted(unlisted, 'route')}.", width)
    return lines


def _rounding_key(cells: list[Cell]) -> tuple[Span, str, bool]:
    return Span(ROUGHLY), "rounded", any(ROUGHLY in span.text for cell in cells for span in cell)


def _legend(keys: Iterable[tuple[Span, str, object]], colour: bool, width: int) -> list[str]:
    """Lay out the legend. Each key is a symbol, its meaning, and whether the picture uses it."""
    lines: list[Cell] = []
    for symbol, meaning, appears in keys:
        if not appears:
            continue
        entry = [Span("   "), symbol, Span(f" {meaning}")]
        if lines and _length(lines[-1] + entry) <= width:
            lines[-1] += entry
        else:
            lines.append(entry[1:])
    return [_painted(line, colour) for line in lines]


def _length(spans: list[Span]) -> int:
    return sum(len(span.text) for span in spans)


def _painted(spans: list[Span], colour: bool) -> str:
    return "".join(
        f"\x1b[{style}m{text}\x1b[0m" if colour and style else text for text, style in spans
    )


def _wrapped(text: str, width: int, indent: int = 0) -> list[str]:
    wrapper = textwrap.TextWrapper(
        max(width, 1), subsequent_indent=" " * indent, break_long_words=False
    )
    return [part for line in text.splitlines() for part in wrapper.wrap(line)]


def _page(*blocks: list[str]) -> str:
    return "\n\n".join("\n".join(block) for block in blocks if block)
