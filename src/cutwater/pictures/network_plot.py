"""A flow or a cut, with the nodes in layers by their distance from the sources."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, Patch
from matplotlib.text import Text

from cutwater.pictures import needing_extra
from cutwater.pictures.captions import LONGEST_TOTAL, ROUGHLY, label
from cutwater.pictures.frame import LITERAL
from cutwater.pictures.legend import Legend
from cutwater.pictures.scenes import NetworkScene
from cutwater.pictures.step_plot import DASHED, explain_step, level_colour
from cutwater.pictures.symbols import BLUE, INK, ORANGE, SKY, VERMILION, WHITE, Colour, tint
from cutwater.results import Array

with needing_extra("networkx"):
    import networkx as nx

# Lengths are in inches, at the size that suits the network.
LAYER_GAP, NODE_GAP, MARGIN = 1.9, 1.0, 0.7
ARCS_PER_NODE = 2  # With more arcs for each node, the gaps grow to at most twice their size.
ARCH = 0.25  # The height of an arc that passes nodes of its own layer, over its length.
LARGEST_FIGURE = 48
LANE, CLEARANCE, LOOP = 0.24, 0.36, 0.3  # Between arcs; from an arc to a node; a loop's height.
LONGEST_LABEL, NAME_WIDTH, NAME_LINES = 7, 12, 3
ORDERING_PASSES = 4

SOURCE_SIDE, SINK_SIDE, IDLE = tint(SKY, 0.4), tint(ORANGE, 0.35), tint(INK, 0.45)
ALONG = np.linspace(0, 1, 41)[:, None]
# Where along its arc a label may stand, the best place first.
LABEL_PLACES = [20, 18, 22, 16, 24, 14, 26, 12, 28, 10, 30]


def network_inches(scene: NetworkScene) -> Array:
    natural = np.ptp(_places(scene), axis=0) + 2 * MARGIN
    return np.asarray(natural * min(1, LARGEST_FIGURE / natural.max()))


def paint_network(ax: Axes, scene: NetworkScene, legend: Legend) -> None:
    places = _places(scene)
    low, high = places.min(axis=0) - MARGIN, places.max(axis=0) + MARGIN
    inches = np.multiply(ax.get_position(original=True).size, ax.figure.bbox.size) / ax.figure.dpi
    zoom = min(max((inches / (high - low)).min(), 0.4), 1)
    boxes = [_paint_node(ax, scene, node, places[node], zoom) for node in range(len(places))]
    bends = _bends(scene, places)
    curves = [_paint_arc(ax, scene, arc, boxes, bend, zoom) for arc, bend in enumerate(bends)]
    points = np.vstack([low + LANE, high - LANE, *curves])
    low, high = points.min(axis=0) - LANE, points.max(axis=0) + LANE
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()
    paper = {"boxstyle": "round,pad=0.1", "facecolor": WHITE, "linewidth": 0, "alpha": 0.9}
    for arc, place in enumerate(_label_places(np.array(curves), places)):
        text, colour = _arc_label(scene, arc), _style(scene, arc)[0]
        _write(ax, place, text, 8.5 * zoom, INK if colour == IDLE else colour, paper, 3)
        if ROUGHLY in text:
            legend.note_rounding()
    ax.set_title(f"{scene.title}: {label(scene.value, LONGEST_TOTAL)}", size=12, **LITERAL)
    _fill_legend(legend, scene)


def _places(scene: NetworkScene) -> Array:
    graph = nx.Graph()
    graph.add_nodes_from(range(len(scene.names)))
    graph.add_edges_from(zip(scene.tails.tolist(), scene.heads.tolist(), strict=True))
    layers = _layers(scene, graph) if len(scene.sources) else _layers_without_ends(scene, graph)
    # Each node moves to the mean height of its neighbours, which uncrosses most arcs.
    for turn in range(ORDERING_PASSES):
        for layer in layers[:: -1 if turn % 2 else 1]:
            height = {n: rank - (len(one) - 1) / 2 for one in layers for rank, n in enumerate(one)}
            means = {
                node: np.mean([height[other] for other in set(graph[node]) - set(layer)] or [0])
                for node in layer
            }
            layer.sort(key=means.__getitem__)
    layout = nx.multipartite_layout(graph, dict(enumerate(layers)))
    places = np.array([layout[node] for node in graph])
    # NetworkX scales its layout into a square. Undo that, and apply our own gaps between layers and
    # between nodes.
    spans = np.ptp(places, axis=0)
    counts = np.array([len(layers), max(map(len, layers))]) - 1
    roominess = min(max(len(scene.tails) / len(graph) / ARCS_PER_NODE, 1), 2)
    gaps = roominess * np.array([LAYER_GAP, -NODE_GAP])
    return np.asarray(places * counts / np.where(counts, spans, 1) * gaps)


def _layers(scene: NetworkScene, graph: Any) -> list[list[int]]:
    """Group the nodes into layers by their distance from the sources. The sinks come last."""
    sinks, two_way = sorted(set(scene.sinks.tolist())), scene.is_two_way
    onward = nx.DiGraph()
    onward.add_nodes_from(graph)
    for tails, heads in ((scene.tails, scene.heads), (scene.heads[two_way], scene.tails[two_way])):
        onward.add_edges_from(zip(tails.tolist(), heads.tolist(), strict=True))
    inner = onward.subgraph(set(graph) - set(sinks))
    depth = dict(nx.multi_source_dijkstra_path_length(inner, set(scene.sources.tolist())))
    depth |= dict.fromkeys(sinks, max(depth.values()) + 1)
    # A node that cannot be reached stands just before one that it leads to.
    for head, tail in nx.edge_bfs(onward.reverse(), list(depth)):
        depth.setdefault(tail, max(depth[head] - 1, 1))
    steps = sorted({depth.setdefault(node, 1) for node in inner})
    return [*([node for node in sorted(inner) if depth[node] == step] for step in steps), sinks]


def _layers_without_ends(scene: NetworkScene, graph: Any) -> list[list[int]]:
    """Group the nodes of a network with no sources into layers, by their distance from the cut.

    The source side comes first. A component that the cut does not cross is layered from its lowest
    node.
    """
    side = np.zeros(len(graph), bool) if scene.source_side is None else scene.source_side
    is_border = np.zeros(len(graph), bool)
    crossing = side[scene.tails] != side[scene.heads]
    is_border[scene.tails[crossing]] = is_border[scene.heads[crossing]] = True
    depth: dict[int, int] = {}
    for part in nx.connected_components(graph):
        starts = [node for node in part if is_border[node]] or [min(part)]
        for node, steps in nx.multi_source_dijkstra_path_length(graph, starts).items():
            depth[node] = -1 - steps if side[node] else steps
    return [[node for node in graph if depth[node] == step] for step in sorted({*depth.values()})]


def _bends(scene: NetworkScene, places: Array) -> Iterator[float]:
    """How far the middle of each arc swings to its right, to clear nodes and other arcs."""
    pairs = list(zip(scene.tails.tolist(), scene.heads.tolist(), strict=True))
    counts, seen = Counter(map(frozenset, pairs)), Counter[frozenset[int]]()
    for tail, head in pairs:
        ends = frozenset((tail, head))
        lane, seen[ends] = seen[ends], seen[ends] + 1
        if tail == head:
            yield -LOOP - lane * LANE
            continue
        start, end = places[min(ends)], places[max(ends)]
        others = np.delete(places, [tail, head], axis=0)[:, None]
        fan = (np.arange(counts[ends]) - (counts[ends] - 1) / 2) * LANE
        swings = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 6, -6]) * LANE
        is_passing = (others[..., 0] == start[0]) & (
            (others[..., 1] - start[1]) * (others[..., 1] - end[1]) < 0
        )
        if start[0] == end[0] and is_passing.any():  # Within a layer, arcs nest like arches.
            swings = swings[:1] + ARCH * abs(end[1] - start[1]) * (-1) ** int(is_passing.sum())
        rooms = [
            min(_least_distance(_curve(start, end, swing + edge), others) for edge in fan[[0, -1]])
            for swing in swings
        ]
        bend = swings[np.minimum(rooms, CLEARANCE).argmax()] + fan[lane]
        yield bend if tail < head else -bend


def _least_distance(curve: Array, places: Array) -> float:
    return float(np.linalg.norm(curve - places, axis=2).min(initial=math.inf))


def _curve(start: Array, end: Array, bend: float) -> Array:
    """Points along the curve that matplotlib draws."""
    step = end - start
    right = np.array([step[1], -step[0]]) / np.linalg.norm(step)
    return np.asarray(start + ALONG * step + 4 * ALONG * (1 - ALONG) * bend * right)


def _style(scene: NetworkScene, arc: int) -> tuple[Colour, float]:
    if scene.is_cut[arc]:
        return VERMILION, 2.6
    return (BLUE, 1.5) if _is_used(scene, arc) else (IDLE, 0.9)


def _is_used(scene: NetworkScene, arc: int) -> bool:
    return scene.flows is not None and bool(scene.flows[arc])


def _label_places(curves: Array, nodes: Array) -> Iterator[Array]:
    """Yield a place on each curve for its label, away from nodes, earlier labels and other arcs."""
    taken = nodes
    for arc, curve in enumerate(curves):
        spots, others = curve[LABEL_PLACES, None], np.delete(curves, arc, axis=0).reshape(-1, 2)
        to_text = np.linalg.norm((spots - taken) / (2, 1), axis=2).min(axis=1)
        to_arcs = np.linalg.norm(spots - others, axis=2).min(axis=1, initial=math.inf)
        room = 2 * np.minimum(to_text, LANE) + np.minimum(to_arcs, LANE * 0.7)
        taken = np.vstack((taken, spots[room.argmax()]))
        yield taken[-1]


def _paint_arc(
    ax: Axes, scene: NetworkScene, arc: int, boxes: list[Text], bend: float, zoom: float
) -> Array:
    """Draw one arc as an arrow, and return points along its curve."""
    tail, head = boxes[scene.tails[arc]], boxes[scene.heads[arc]]
    start, end = np.array([tail.get_position(), head.get_position()])
    stops = tail.get_bbox_patch(), head.get_bbox_patch()
    if tail is head:
        top = 0.07 + 0.08 * len(tail.get_text().splitlines())
        start, end, stops = start + np.array([-0.1, top]), end + np.array([0.1, top]), (None, None)
    colour, width = _style(scene, arc)
    arrow = FancyArrowPatch(
        tuple(start),
        tuple(end),
        arrowstyle="-" if scene.is_two_way[arc] and not _is_used(scene, arc) else "-|>",
        connectionstyle=f"arc3,rad={2 * bend / np.linalg.norm(end - start)}",
        patchA=stops[0],
        patchB=stops[1],
        mutation_scale=13 * zoom,
        color=colour,
        linewidth=width * zoom,
        linestyle=DASHED if scene.is_undone is not None and scene.is_undone[arc] else "-",
        zorder=2,
    )
    ax.add_artist(arrow)
    return _curve(start, end, bend)


def _paint_node(ax: Axes, scene: NetworkScene, node: int, place: Array, zoom: float) -> Text:
    name = "".join(mark if mark.isprintable() else "\ufffd" for mark in scene.names[node])
    lines = textwrap.wrap(name, NAME_WIDTH, max_lines=NAME_LINES, placeholder="\u2026") or [" "]
    if scene.supplies and scene.supplies[node]:
        lines.append("+" * (scene.supplies[node] > 0) + _number(scene.supplies[node]))
    if node in scene.limits:
        lines.append(f"\u2264 {_number(scene.limits[node])}")
    if scene.levels is not None:
        lines.append(f"level {scene.levels[node]}" if scene.levels[node] >= 0 else "no level")
    is_cut, is_terminal = node in scene.cut_nodes, node in scene.sources or node in scene.sinks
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
    if scene.levels is not None:
        return level_colour(scene.levels[node])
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
    if scene.levels is not None:
        return explain_step(legend, "flow/capacity")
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
