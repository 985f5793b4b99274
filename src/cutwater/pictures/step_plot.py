"""A step of a textbook method on a board or a room: the levels, the flow so far, and the path."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch

from cutwater.pictures.captions import label
from cutwater.pictures.frame import LONGEST_LABEL, Detail, Frame, markers
from cutwater.pictures.legend import Legend
from cutwater.pictures.scenes import Floor, StepScene
from cutwater.pictures.symbols import (
    BLUE,
    DISC,
    FRAME,
    GREEN,
    INK,
    LIZARD,
    ORANGE,
    SKY,
    VERMILION,
    WHITE,
    YELLOW,
    Colour,
    Symbol,
    tint,
)
from cutwater.results import Array

DASHED = (0, (2, 1.2))
# The colours repeat, so that a level keeps its colour from one step to the next.
_LEVELS = [tint(SKY, 0.45), tint(YELLOW, 0.55), tint(GREEN, 0.3), tint(ORANGE, 0.35)]
_OBSTACLE, _NO_PILLAR = tint(INK, 0.78), tint(INK, 0.14)
_START, _END = Symbol(DISC, 0.24, VERMILION), Symbol(FRAME, 0.96, VERMILION)
_CORNER, _HEAD, _FOOT = (-0.25, -0.32), (0, -0.32), (0, 0.34)  # Where a cell's labels stand.


def level_colour(level: int) -> Colour:
    return WHITE if level < 0 else _LEVELS[level % len(_LEVELS)]


def explain_step(legend: Legend, flow: str, levels: str = "levels of the search") -> None:
    """Add the legend entries that all steps share, so that an animation's legend stays still."""
    legend.swatch(True, levels, *_LEVELS)
    legend.swatch(True, "not reached", WHITE)
    legend.key(flow, Line2D([], [], color=BLUE, linewidth=1.6))
    legend.key("this path", Line2D([], [], color=VERMILION, linewidth=2.6))
    legend.key("takes flow back", Line2D([], [], color=VERMILION, linewidth=2.6, linestyle=DASHED))


def paint_step(ax: Axes, scene: StepScene, legend: Legend) -> None:
    floor = scene.floor
    is_room, cells = floor.occupied is not None, np.flatnonzero(floor.present)
    frame = Frame(ax, Legend(), scene.shape, floor.base, margin=0.1)
    _paint_levels(frame, floor, cells, scene.levels[:-2].reshape(1 + is_room, len(cells)))
    if floor.occupied is not None:
        frame.stamp(floor.occupied, Symbol(LIZARD, 0.5, tint(INK, 0.45)), "lizard")
    cell_of = np.append(np.tile(cells, 1 + is_room), [-1, -1])  # The terminals are on no cell.
    tails, heads = cell_of[scene.tails], cell_of[scene.heads]
    _paint_flow(frame, tails, heads)
    if floor.numbers is not None and frame.detail is Detail.LABELS:
        # A pillar's own arc stays on its cell. A weight is on an arc at the source or the sink.
        is_own = tails == heads if is_room else np.minimum(tails, heads) < 0
        owners = np.maximum(tails, heads)[is_own]
        used = dict(zip(owners, scene.flows[is_own].tolist(), strict=True))
        for cell, place in zip(cells, frame.centres(cells) + _FOOT, strict=True):
            parts = used.get(cell, 0), floor.numbers.item(cell)
            text = "/".join(label(part, LONGEST_LABEL // 2 + 1) for part in parts)
            frame.write(place, text, frame.cell_points * min(0.2, 1.3 / len(text)), BLUE)
    _paint_path(frame, cell_of[scene.path[1:-1]], scene.backward[1:-1])
    frame.set_title(scene.title)
    explain_step(
        legend,
        "flow so far" if floor.numbers is None else "flow so far, and used/limit",
        "level on landing \u2192 on leaving" if is_room else "levels of the search",
    )
    legend.key("from the source", markers(_START, 7))
    legend.key("to the sink", markers(_END, 12))
    if is_room:
        legend.key("lizard", markers(Symbol(LIZARD, 1, tint(INK, 0.45)), 13))
    legend.swatch(not floor.present.all(), "no pillar" if is_room else "obstacle", _absent(floor))


def _absent(floor: Floor) -> Colour:
    return _OBSTACLE if floor.occupied is None else _NO_PILLAR


def _paint_levels(frame: Frame, floor: Floor, cells: Array, levels: Array) -> None:
    """Colour the cells by their level in the search, and label them if they are large enough.

    ``levels`` has one row for a board. A room has two: on entering a pillar, and on leaving it.
    """
    nearest = np.where(levels < 0, levels.max(axis=0, initial=-1), levels).min(axis=0)
    # Each jump goes up two levels, so in a room two levels share a colour.
    shades = np.where(nearest < 0, -1, (nearest + len(levels) - 1) // len(levels) % len(_LEVELS))
    pixels = np.full((floor.present.size, 3), _absent(floor))
    pixels[cells] = np.array([*_LEVELS, WHITE])[shades]
    frame.image(pixels.reshape(*floor.present.shape, 3))
    frame.rule()
    if frame.detail is Detail.LABELS:
        shift = _CORNER if len(levels) == 1 else _HEAD
        for place, own in zip(frame.centres(cells) + shift, levels.T.tolist(), strict=True):
            if max(own) >= 0:
                text = "\u2192".join("\u00d7" if level < 0 else str(level) for level in own)
                frame.write(place, text, frame.cell_points * 0.22, INK, weight="bold")


def _paint_flow(frame: Frame, tails: Array, heads: Array) -> None:
    is_move = (np.minimum(tails, heads) >= 0) & (tails != heads)
    lines = np.stack((frame.centres(tails[is_move]), frame.centres(heads[is_move])), axis=1)
    width = min(max(frame.cell_points / 22, 0.4), 1.8)
    style = {"colors": [BLUE], "linewidths": width, "capstyle": "round"}
    frame.ax.add_collection(LineCollection(list(lines), zorder=frame.next_layer(), **style), False)


def _paint_path(frame: Frame, cells: Array, backward: list[bool]) -> None:
    if not len(cells):
        return
    places, layer = frame.centres(cells), frame.next_layer()
    size = min(max(frame.cell_points, 14), 45)
    for start, end, is_backward in zip(places[:-1], places[1:], backward, strict=True):
        if (start != end).any():
            arrow = FancyArrowPatch(
                tuple(start),
                tuple(end),
                arrowstyle="-" if frame.detail is Detail.RASTER else "-|>",
                shrinkA=0,
                shrinkB=0,
                mutation_scale=0.38 * size,
                color=VERMILION,
                linewidth=size / 17,
                linestyle=DASHED if is_backward else "-",
                zorder=layer,
            )
            frame.ax.add_artist(arrow)
    for cell, symbol in ((cells[0], _START), (cells[-1], _END)):
        frame.stamp(np.arange(np.prod(frame.shape)).reshape(frame.shape) == cell, symbol, "")
