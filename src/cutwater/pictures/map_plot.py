"""A network of any size at given coordinates, with width for flow and colour for the cut."""

import math
from collections.abc import Iterable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from cutwater.pictures.captions import label, printable, total
from cutwater.pictures.frame import LITERAL
from cutwater.pictures.legend import Legend
from cutwater.pictures.scenes import MapScene, NetworkScene
from cutwater.pictures.symbols import BLUE, GREEN, INK, ORANGE, SKY, VERMILION, WHITE, tint
from cutwater.results import Array

LONGER_INCHES, LEAST_INCHES = 9, 2.5
THINNEST, WIDEST = 0.6, 5.0  # In points, for the least and the greatest flow.
MOST_NAMES, LONGEST_NAME = 64, 20
IDLE, SOURCE_SIDE, SINK_SIDE = tint(INK, 0.3), tint(SKY, 0.7), tint(ORANGE, 0.55)


def map_inches(scene: MapScene) -> Array:
    spans = np.ptp(scene.points, axis=0) * (1, _stretch(scene))
    return np.asarray(np.maximum(spans * LONGER_INCHES / (spans.max() or 1), LEAST_INCHES))


def paint_map(ax: Axes, scene: MapScene, legend: Legend) -> None:
    network, points = scene.network, scene.points
    lines = np.stack((points[network.tails], points[network.heads]), axis=1)
    fineness = float(np.clip(60 / math.sqrt(len(lines) + 1), 0.3, 1))
    _paint_idle(ax, network, lines, fineness, legend)
    widths = _paint_flows(ax, network, lines, legend)
    if network.is_cut.any() or len(network.cut_nodes):
        # An arc may be shorter than a dot, so each cut one gets a ring too.
        cut, wide = lines[network.is_cut], np.maximum(widths[network.is_cut], 2)
        ax.add_collection(LineCollection(list(cut), colors=[VERMILION], linewidths=wide, zorder=3))
        rings = np.vstack((cut.mean(axis=1), points[network.cut_nodes]))
        ax.scatter(
            rings[:, 0], rings[:, 1], s=70, facecolors="none", edgecolors=[VERMILION], zorder=5
        )
        legend.key(
            "in the cut", Line2D([], [], color=VERMILION, marker="o", markerfacecolor="none")
        )
    for nodes, marker, colour, meaning in (
        (network.sources, "^", GREEN, "sends"),
        (network.sinks, "s", INK, "receives"),
    ):
        if len(nodes):
            area = float(np.clip(250 / math.sqrt(len(nodes)), 4, 70))
            x, y = points[nodes].T
            dots = ax.scatter(x, y, area, [colour], marker=marker, zorder=6 if marker == "^" else 4)
            dots.set(edgecolor=WHITE, linewidth=area / 100)
            legend.key(meaning, Line2D([], [], color=colour, marker=marker, linewidth=0))
    if network.short is not None and len(network.short):
        _paint_short(ax, points[network.short], legend)
    paint_names(ax, network.names, points)
    ax.update_datalim(points)
    ax.autoscale_view()
    ax.set_aspect(_stretch(scene))
    ax.set_axis_off()
    ax.set_title(f"{network.title}: {total(network.value)}", size=12, **LITERAL)


def paint_names(ax: Axes, names: Iterable[object], points: Array) -> None:
    """Write each name beside its point, unless there are too many to read."""
    for name, point in zip(names, points, strict=False) if len(points) <= MOST_NAMES else ():
        text = printable(str(name)[:LONGEST_NAME])
        ax.annotate(text, point, (5, 5), textcoords="offset points", size=9, zorder=7, **LITERAL)


def _paint_short(ax: Axes, points: Array, legend: Legend) -> None:
    """Draw a diamond round each node that gets less than its demand."""
    area = float(np.clip(600 / math.sqrt(len(points)), 16, 170))
    x, y = points.T
    ax.scatter(x, y, area, marker="D", facecolors="none", edgecolors=[VERMILION], zorder=5)
    key = Line2D([], [], color=VERMILION, marker="D", markerfacecolor="none", linewidth=0)
    legend.key("goes short", key)


def _stretch(scene: MapScene) -> float:
    """The aspect ratio of the map: 1, unless the points are longitudes and latitudes.

    Away from the equator, a degree of latitude is longer than a degree of longitude.
    """
    middle = np.clip(scene.points[:, 1].mean(), -80, 80)
    return 1 / math.cos(math.radians(middle)) if scene.is_geographic else 1


def _paint_idle(
    ax: Axes, network: NetworkScene, lines: Array, width: float, legend: Legend
) -> None:
    groups = [(np.ones(len(lines), bool), IDLE, "no flow")]
    if network.source_side is not None:
        is_before = network.source_side[network.tails]
        groups = [(is_before, SOURCE_SIDE, "source side"), (~is_before, SINK_SIDE, "sink side")]
    for marks, colour, meaning in groups:
        # One broken line is far quicker to draw than a line for each arc.
        broken = np.pad(lines[marks], ((0, 0), (0, 1), (0, 0)), constant_values=math.nan)
        ax.plot(*broken.reshape(-1, 2).T, color=colour, linewidth=width, zorder=1)
        legend.key(meaning, Line2D([], [], color=colour))


def _paint_flows(ax: Axes, network: NetworkScene, lines: Array, legend: Legend) -> Array:
    """Draw the arcs that carry flow, wider for more flow. Returns the width of every arc."""
    flows = np.array(network.flows or [0] * len(lines), object)
    used, widths = np.flatnonzero(flows), np.zeros(len(lines))
    if len(used):
        most = flows[used].max()
        widths[used] = THINNEST + (WIDEST - THINNEST) * (flows[used] / most).astype(float)
        style = {"colors": [BLUE], "capstyle": "round", "zorder": 2}
        ax.add_collection(LineCollection(list(lines[used]), linewidths=widths[used], **style))  # type: ignore[arg-type]
        legend.key(
            f"flow; the widest is {label(most, 7)}", Line2D([], [], color=BLUE, linewidth=WIDEST)
        )
    return widths
