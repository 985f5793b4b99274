"""Routes: arrows when the room is small, lines when it is large, a trail when they are many."""

import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch
from matplotlib.path import Path

from cutwater.pictures.curves import arches, clearances
from cutwater.pictures.frame import Detail, Frame, markers
from cutwater.pictures.scenes import RoomScene
from cutwater.pictures.symbols import ARROW, BADGE, BLUE, SKY, SQUARE, WHITE, Symbol
from cutwater.results import Array

MOST_NUMBERED = 40
MOST_LINES = 30_000
MOST_ABREAST = 4  # The most arrows that are drawn for one jump, however many lizards make it.

# Lengths in cells.
OVERSHOOT, LANDING_GAP = 0.32, 0.34
ARROW_GAP, DART_GAP = 0.35, 0.25  # From the middle of a pillar to the end of an arrow.
BADGE_GAP, PILLAR_GAP = 0.17, 0.37  # From the middle of a number or a pillar to a passing arrow.
# The bends that an arrow may take, the straightest first. Its middle swings by half as much.
BENDS = np.array(sorted(np.arange(-20, 21) * 0.12, key=lambda bend: abs(bend - 0.01)))
HOP = (0.66, -0.66)  # The arrow that leaves an exit chosen by the user. It points at no cell.


def paint_routes(frame: Frame, scene: RoomScene) -> None:
    if not len(scene.lengths):
        return
    if frame.detail is Detail.RASTER and len(scene.steps) > MOST_LINES:
        trail = np.zeros(scene.heights.shape, bool)
        trail.flat[scene.steps] = True
        frame.stamp(trail, Symbol(SQUARE, 1, SKY), "pillar on a route")
        return
    tails = frame.centres(scene.steps)
    heads, last = np.roll(tails, -1, axis=0), np.cumsum(scene.lengths) - 1
    heads[last] = _landings(frame, scene)
    if frame.detail is Detail.RASTER:
        _draw_lines(frame, tails, heads, len(scene.lengths))
        return
    leaving = np.zeros(len(tails), bool)
    leaving[last] = True
    if frame.detail is Detail.LABELS:
        _draw_arrows(frame, scene, tails, heads, leaving)
    else:
        _draw_darts(frame, tails, heads, leaving)
    frame.legend.key("jump", _blue_key(ARROW, 20))


def number_routes(frame: Frame, scene: RoomScene) -> None:
    """Number the lizards in order of leaving, at their starts and where they land outside."""
    if not (places := _badges(frame, scene)):
        return
    badge = {"boxstyle": "circle,pad=0.2", "facecolor": BLUE, "edgecolor": WHITE, "lw": 0.5}
    for number, both_ends in enumerate(zip(*places, strict=True), 1):
        points = frame.cell_points * (0.19 if number < 10 else 0.16)
        for place in both_ends:
            frame.write(place, str(number), points, WHITE, weight="bold", bbox=badge)
    frame.legend.key("order of leaving", _blue_key(BADGE, 11))


def _badges(frame: Frame, scene: RoomScene) -> list[Array]:
    """Where the routes' numbers stand: at their starts, and then where they land outside."""
    if not 0 < len(scene.lengths) <= MOST_NUMBERED:
        return []
    starts = frame.centres(scene.steps[np.cumsum(scene.lengths) - scene.lengths]) - 0.32
    return [starts, _landings(frame, scene, OVERSHOOT + 0.17)] if scene.by_rim else [starts]


def _blue_key(shape: Path, points: float) -> Line2D:
    return markers(Symbol(shape, 1, BLUE), points)


def _landings(frame: Frame, scene: RoomScene, overshoot: float = OVERSHOOT) -> Array:
    """Where each route ends: ``overshoot`` beyond the nearest wall, or beside its exit."""
    places = frame.centres(scene.steps[np.cumsum(scene.lengths) - 1])
    raster = frame.detail is Detail.RASTER
    if not scene.by_rim:
        return places if raster else places + HOP
    rows, cols = scene.heights.shape
    walls = np.array([0, 0, cols, rows]) + scene.base - 0.5
    nearest = np.abs(np.tile(places, 2) - walls).argmin(axis=1)
    for side, wall in enumerate(walls):
        across, along, leaving = side % 2, 1 - side % 2, nearest == side
        beyond = frame.pads[along] * 0.8 if raster else overshoot
        depths = np.abs(places[leaving, across] - wall)
        places[leaving, across] = wall + (beyond if side >= 2 else -beyond)
        if not raster and leaving.any():
            gap = min(LANDING_GAP, (cols, rows)[along] / (2 * leaving.sum()))
            # Longer jumps land on the side to which they curve, clear of the shorter ones.
            tie_break = depths * (1e-6 if side in (0, 3) else -1e-6)
            places[leaving, along] = _spread(places[leaving, along] + tie_break, gap)
    return places


def _spread(positions: Array, gap: float) -> Array:
    """Move positions until they are at least ``gap`` apart, keeping their order.

    The result is the mean of pushing crowded positions forwards and pushing them backwards.
    """
    order = np.argsort(positions, kind="stable")
    gaps = gap * np.arange(len(positions))
    slack = positions[order] - gaps
    forwards, backwards = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    spread = np.empty_like(positions)
    spread[order] = (forwards + backwards) / 2 + gaps
    return spread


def _draw_lines(frame: Frame, tails: Array, heads: Array, routes: int) -> None:
    """Draw all the jumps as one line with gaps, which is far quicker than a line for each."""
    x, y = np.stack([tails, heads, np.full_like(tails, np.nan)], axis=1).reshape(-1, 2).T
    width = min(max(2.5 / routes**0.2, 0.5), 1.6)
    frame.ax.add_artist(Line2D(x, y, color=SKY, linewidth=width, zorder=frame.next_layer()))
    frame.legend.key("route", Line2D([], [], color=SKY, linewidth=1.6))


def _draw_darts(frame: Frame, tails: Array, heads: Array, leaving: Array) -> None:
    """Draw the jumps as straight arrows, in one call, as there may be thousands."""
    lengths = np.linalg.norm(heads - tails, axis=1, keepdims=True)
    along = (heads - tails) / lengths
    frame.ax.quiver(
        *(tails + DART_GAP * along).T,
        *(along * (lengths - DART_GAP * (2 - leaving[:, None]))).T,
        angles="xy",
        scale_units="xy",
        scale=1,
        units="x",
        width=0.07,
        headwidth=4,
        color=BLUE,
        zorder=frame.next_layer(),
    )


def _draw_arrows(
    frame: Frame, scene: RoomScene, tails: Array, heads: Array, leaving: Array
) -> None:
    """Draw the jumps as arrows that curve round other pillars. Repeats of a jump fan out."""
    jumps, first, counts = np.unique(
        np.hstack([tails, heads]), axis=0, return_index=True, return_counts=True
    )
    pillars = frame.centres(np.flatnonzero(scene.heights))
    badges = np.vstack([np.empty((0, 2)), *_badges(frame, scene)])
    arrows = [
        (jump[:2], jump[2:], bend, leaves)
        for jump, count, leaves in zip(jumps, counts, leaving[first], strict=True)
        for bend in _clear_bends(jump[:2], jump[2:], min(count, MOST_ABREAST), pillars, badges)
    ]
    gap, layer = ARROW_GAP * frame.cell_points, frame.next_layer()
    for tail, head, bend, leaves in arrows:
        arrow = FancyArrowPatch(
            tuple(tail),
            tuple(head),
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={-bend / np.linalg.norm(head - tail)}",
            shrinkA=gap,
            shrinkB=0 if leaves else gap,
            mutation_scale=0.27 * frame.cell_points,
            color=BLUE,
            linewidth=min(max(frame.cell_points / 30, 0.7), 1.5),
            zorder=layer,
            in_layout=False,
        )
        frame.ax.add_artist(arrow)


def _clear_bends(
    tail: Array, head: Array, count: int, pillars: Array, badges: Array
) -> list[float]:
    """Choose the bends of ``count`` arrows side by side, clear of other pillars and of numbers."""
    curves = arches(tail, head, BENDS / 2)
    others = pillars[(pillars != tail).any(axis=1) & (pillars != head).any(axis=1)]
    overlaps = np.zeros(len(BENDS))
    for places, gap in ((others, PILLAR_GAP), (badges, BADGE_GAP)):
        overlaps += np.maximum(gap - clearances(curves, places, gap) - 0.01, 0)
    chosen: list[float] = []
    for bend in BENDS[np.argsort(overlaps, kind="stable")]:
        if all(abs(bend - other) > 0.2 for other in chosen):
            chosen.append(bend)
    return chosen[:count]
