"""Two sets of points in the plane, with a line for each shipment between them."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from cutwater.pictures.captions import counted, label, total
from cutwater.pictures.frame import LITERAL
from cutwater.pictures.legend import Legend
from cutwater.pictures.map_plot import LEAST_INCHES, THINNEST, WIDEST, paint_names
from cutwater.pictures.scenes import Cloud, PointsScene
from cutwater.pictures.symbols import BLUE, INK, ORANGE, VERMILION, Colour, tint
from cutwater.results import Array

LONGER_INCHES = 7
MOST_SHAPES = 5000  # More than this are stored as pixels, even in an SVG or a PDF.
LINE = tint(INK, 0.75)


def points_inches(scene: PointsScene) -> Array:
    spans = _spans(scene)
    return np.asarray(np.maximum(spans / spans.max() * LONGER_INCHES, LEAST_INCHES))


def paint_points(ax: Axes, scene: PointsScene, legend: Legend) -> None:
    # Sizes are in points, and the axes may be a small panel of a figure.
    side = 72 * math.sqrt(ax.bbox.width * ax.bbox.height) / ax.figure.dpi
    most = max(len(cloud.points) for cloud in scene.clouds)
    for cloud, marker, colour in zip(scene.clouds, "os", (BLUE, ORANGE), strict=True):
        size = float(np.clip(0.25 * side / math.sqrt(len(cloud.points) + 1), 0.5, 7))
        # A few points stay on top of many.
        _paint_cloud(ax, cloud, marker, colour, size, 3 + (len(cloud.points) < most), legend)
        paint_names(ax, cloud.names or (), cloud.points)
    if len(scene.rows):
        _paint_lines(ax, scene, side, legend)
    ax.set_aspect(1, adjustable="datalim")
    ax.autoscale_view()
    lines = counted(len(scene.rows), "pair" if scene.amounts is None else "shipment")
    ax.set_title(f"{lines} of total cost {total(scene.value)}", size=12, **LITERAL)


def _spans(scene: PointsScene) -> Array:
    """The width and height of the box round all the points, or 1 and 1 if it has neither."""
    points = np.concatenate([cloud.points for cloud in scene.clouds])
    spans = np.ptp(points, axis=0) if len(points) else np.zeros(2)
    return spans if spans.any() else np.ones(2)


def _paint_cloud(
    ax: Axes, cloud: Cloud, marker: str, colour: Colour, size: float, layer: int, legend: Legend
) -> None:
    left = {"markerfacecolor": "none", "markeredgecolor": VERMILION}
    left_size = max(size, min(7, 150 / math.sqrt(cloud.is_left.sum() + 1)))
    for marks, meaning, wide, edge, style in (
        (~cloud.is_left, cloud.meaning, size, 0, {}),
        (cloud.is_left, cloud.left_meaning, left_size, 0.2, left),
    ):
        if marks.any():
            points = cloud.points[marks]
            dots = Line2D(*points.T, marker=marker, color=colour, linestyle="none")
            dots.set(**style, markersize=6, markeredgewidth=6 * edge)
            key = Line2D([], [])
            key.update_from(dots)
            legend.key(meaning, key)
            dots.set(markersize=wide, markeredgewidth=wide * edge, zorder=layer + edge)
            dots.set_rasterized(len(points) > MOST_SHAPES)
            ax.add_line(dots)


def _paint_lines(ax: Axes, scene: PointsScene, side: float, legend: Legend) -> None:
    starts, ends = scene.clouds[0].points[scene.rows], scene.clouds[1].points[scene.cols]
    widths, meaning = np.full(len(starts), 1.5), "pair"
    if scene.amounts is not None:
        most = scene.amounts.max()
        if scene.amounts.min() == most:
            meaning = f"shipment of {label(most, 7)}"
        else:
            widths = THINNEST + (WIDEST - THINNEST) * (scene.amounts / most).astype(float)
            meaning = f"shipment; the widest is {label(most, 7)}"
    widths *= np.clip(0.06 * side / math.sqrt(len(starts)), 0.2, 1)
    # Lines that would cover the picture many times over are faint, so that their density shows.
    cover = np.hypot(*((ends - starts) / _spans(scene).max()).T) @ widths / side
    lines = LineCollection(list(np.stack((starts, ends), axis=1)), colors=[LINE], capstyle="round")
    lines.set(linewidth=widths, alpha=max(1 / (1 + 6 * cover), 0.01), zorder=2)
    lines.set_rasterized(len(starts) > MOST_SHAPES)
    ax.add_collection(lines, autolim=False)
    legend.key(meaning, Line2D([], [], color=LINE, linewidth=max(widths.max(), 1)))
