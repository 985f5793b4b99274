"""Draws a flow or a cut of a small network."""

import math
import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.text import Text

from cutwater.pictures.captions import ROUGHLY, label, printable, total
from cutwater.pictures.curves import arches
from cutwater.pictures.frame import LITERAL
from cutwater.pictures.legend import Legend
from cutwater.pictures.network_layout import LANE, arc_bends, label_places, node_places
from cutwater.pictures.pens import HALO, SOURCE_SIDE, Pen, explain_nodes, node_fill, pen_for
from cutwater.pictures.scenes import NetworkScene, Role
from cutwater.pictures.symbols import BLUE, INK, ORANGE, VERMILION, WHITE, Colour, tint
from cutwater.results import Array

MARGIN = 0.7  # In inches.
LARGEST_FIGURE = 48
LONGEST_LABEL, NAME_WIDTH, NAME_LINES = 7, 12, 3

SINK_SIDE, IDLE = tint(ORANGE, 0.35), tint(INK, 0.45)
BESIDE = 0.26  # How far a backward arc swings from its arc, in inches.


def network_inches(scene: NetworkScene) -> Array:
    natural = np.ptp(node_places(scene), axis=0) + 2 * MARGIN
    return np.asarray(natural * min(1, LARGEST_FIGURE / natural.max()))


def paint_network(ax: Axes, scene: NetworkScene, legend: Legend) -> None:
    places = node_places(scene)
    low, high = places.min(axis=0) - MARGIN, places.max(axis=0) + MARGIN
    inches = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size) / ax.figure.dpi
    zoom = min(max((inches / (high - low)).min(), 0.4), 1)
    boxes = [_paint_node(ax, scene, node, places[node], zoom) for node in range(len(places))]
    curves = []
    for arc, bend in enumerate(arc_bends(scene, places)):
        ends = boxes[scene.tails[arc]], boxes[scene.heads[arc]]
        for way, swing, pen, has_head in _strokes(scene, arc):
            turned = (ends[1], ends[0]) if way else ends
            own = (bend + math.copysign(swing, bend)) * (-1 if way else 1)
            curve = _paint_arc(ax, turned, own, pen, zoom, has_head)
            if pen.meaning:
                pen.explain(legend)
        curves.append(curve)
    points = np.vstack([low + LANE, high - LANE, *curves])
    low, high = points.min(axis=0) - LANE, points.max(axis=0) + LANE
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()
    paper = {"boxstyle": "round,pad=0.1", "facecolor": WHITE, "linewidth": 0, "alpha": 0.9}
    for arc, place in enumerate(label_places(np.array(curves), places)):
        text, colour = _arc_label(scene, arc), _style(scene, arc)[0]
        _write(ax, place, text, 8.5 * zoom, INK if colour == IDLE else colour, paper, 3)
        if ROUGHLY in text:
            legend.note_rounding()
    if scene.overlay is None:
        ax.set_title(f"{scene.title}: {total(scene.value)}", size=12, **LITERAL)
        _fill_legend(legend, scene)
    else:
        ax.set_title(scene.overlay.title, size=12, **LITERAL)
        explain_nodes(legend, scene.overlay)
        if (scene.overlay.roles[0, len(scene.tails) :] & (Role.FILLED | Role.CUT)).any():
            legend.key("node with no room left", Patch(fill=False, edgecolor=VERMILION, lw=2.6))


def _style(scene: NetworkScene, arc: int) -> tuple[Colour, float]:
    if scene.is_cut[arc]:
        return VERMILION, 2.6
    return (BLUE, 1.5) if _is_used(scene, arc) else (IDLE, 0.9)


def _is_used(scene: NetworkScene, arc: int) -> bool:
    return scene.flows is not None and bool(scene.flows[arc])


def _strokes(scene: NetworkScene, arc: int) -> Iterator[tuple[int, float, Pen, bool]]:
    """Yield the lines to draw for an arc, ending with the arc itself.

    Each is 1 if it runs against the arc, its swing to one side, its pen, and whether it points.
    """
    has_head = not scene.is_two_way[arc] or _is_used(scene, arc)
    plain = Pen("", *_style(scene, arc))
    if scene.overlay is None:
        yield 0, 0, plain, has_head
        return
    roles = scene.overlay.roles[:, arc].tolist()
    # An idle undirected edge is one line, which points the way that the step needs.
    for way in (1, 0) if has_head else (int(roles[1] > roles[0]),):
        is_backward, is_marked = bool(way and has_head), roles[way] & ~(Role.ROOM | Role.FILLED)
        if roles[way] & Role.FILLED:
            yield way, BESIDE * is_backward, HALO, False
        if is_marked or (is_backward and roles[way]):
            yield way, BESIDE * is_backward, pen_for(roles[way], is_backward), True
        elif not is_backward:
            meaning = "flow/capacity" if _is_used(scene, arc) else "no flow"
            yield way, 0, plain._replace(meaning=meaning), has_head


def _paint_arc(
    ax: Axes, ends: tuple[Text, Text], bend: float, pen: Pen, zoom: float, has_head: bool
) -> Array:
    """Draw one arc between the boxes of two nodes, and return points along its curve."""
    tail, head = ends
    start, end = np.array([tail.get_position(), head.get_position()])
    stops = tail.get_bbox_patch(), head.get_bbox_patch()
    if tail is head:
        top = 0.07 + 0.08 * len(tail.get_text().splitlines())
        start, end, stops = start + np.array([-0.1, top]), end + np.array([0.1, top]), (None, None)
    arrow = FancyArrowPatch(
        tuple(start),
        tuple(end),
        arrowstyle="-|>" if has_head else "-",
        connectionstyle=f"arc3,rad={2 * bend / np.linalg.norm(end - start)}",
        patchA=stops[0],
        patchB=stops[1],
        mutation_scale=13 * zoom,
        color=pen.colour,
        linewidth=pen.width * zoom,
        linestyle=pen.style,
        zorder=1.5 if pen is HALO else 2,
    )
    ax.add_artist(arrow)
    return np.asarray(arches(start, end, np.array([bend]))[0])


def _paint_node(ax: Axes, scene: NetworkScene, node: int, place: Array, zoom: float) -> Text:
    name = printable(scene.names[node])
    lines = textwrap.wrap(name, NAME_WIDTH, max_lines=NAME_LINES, placeholder="\u2026") or [" "]
    if scene.supplies and scene.supplies[node]:
        lines.append("+" * (scene.supplies[node] > 0) + _number(scene.supplies[node]))
    if node in scene.limits:
        lines.append(f"\u2264 {_number(scene.limits[node])}")
    is_cut, is_terminal = node in scene.cut_nodes, node in scene.sources or node in scene.sinks
    if (overlay := scene.overlay) is not None:
        halves = [node]
        if node in scene.limits:
            index = list(scene.limits).index(node)
            halves.append(len(scene.names) + index)
            is_cut = overlay.roles[0, len(scene.tails) + index] & (Role.FILLED | Role.CUT)
        if overlay.levels is not None:
            levels = [str(level) for level in overlay.levels[halves] if level >= 0]
            lines.append(f"level {', '.join(levels)}" if levels else "no level")
    box = {
        "boxstyle": "round,pad=0.5,rounding_size=0.7",
        "facecolor": _fill(scene, node),
        "edgecolor": VERMILION if is_cut else INK,
        "linewidth": (2.6 if is_cut else 2 if is_terminal else 0.7) * zoom,
    }
    # Arrows stop at the boxes, whose size is known only once they are drawn. So the boxes get the
    # lowest z-order.
    return _write(ax, place, "\n".join(lines), 10 * zoom, INK, box, 1)


def _fill(scene: NetworkScene, node: int) -> Colour:
    if scene.overlay is not None:
        return node_fill(scene.overlay, node)
    if scene.source_side is not None:
        return SOURCE_SIDE if scene.source_side[node] else SINK_SIDE
    return SOURCE_SIDE if node in scene.sources else SINK_SIDE if node in scene.sinks else WHITE


def _write(
    ax: Axes, place: Array, text: str, points: float, colour: Colour, box: Any, zorder: int
) -> Text:
    style: dict[str, Any] = {"ha": "center", "va": "center", "bbox": box, **LITERAL}
    return ax.text(place[0], place[1], text, size=points, color=colour, zorder=zorder, **style)


def _arc_label(scene: NetworkScene, arc: int) -> str:
    text = _number(scene.capacities[arc])
    if scene.flows is not None:
        flow = _number(scene.flows[arc])
        text = f"{flow} of {text}" if "/" in flow + text else f"{flow}/{text}"
    if scene.costs is not None:
        text += f" at {_number(scene.costs[arc])}"
    if scene.lower[arc] > 0:
        text += f"\n\u2265 {_number(scene.lower[arc])}"
    return text


def _number(number: object) -> str:
    return "\u221e" if number == math.inf else label(number, LONGEST_LABEL)


def _fill_legend(legend: Legend, scene: NetworkScene) -> None:
    if scene.source_side is None:
        legend.swatch(len(scene.sources), "sends its supply", SOURCE_SIDE)
        legend.swatch(len(scene.sinks), "receives", SINK_SIDE)
    else:
        legend.swatch(True, "source side", SOURCE_SIDE)
        legend.swatch(True, "sink side", SINK_SIDE)
        if len(scene.sources):
            legend.key("source or sink", Patch(fill=False, edgecolor=INK, linewidth=2))
    if len(scene.cut_nodes):
        legend.key("node in the cut", Patch(fill=False, edgecolor=VERMILION, linewidth=2.6))
    meanings = {
        BLUE: "flow/capacity" if scene.costs is None else "flow/capacity at unit cost",
        VERMILION: "arc in the cut",
        IDLE: "capacity" if scene.flows is None else "no flow",
    }
    styles = dict(_style(scene, arc) for arc in range(len(scene.tails)))
    for colour, meaning in meanings.items():
        if colour in styles:
            legend.key(meaning, Line2D([], [], color=colour, linewidth=styles[colour]))
