"""Lays out a small network, with the nodes in layers by their distance from the sources."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np

from cutwater.errors import needing_extra
from cutwater.pictures.curves import arches, clearances
from cutwater.pictures.scenes import NetworkScene
from cutwater.results import Array

with needing_extra("networkx"):
    import networkx as nx

# Lengths are in inches, at the size that suits the network.
LAYER_GAP, NODE_GAP = 1.9, 1.0
ARCS_PER_NODE = 2  # With more arcs for each node, the gaps grow to at most twice their size.
ARCH = 0.25  # The height of an arc that passes nodes of its own layer, over its length.
LANE, CLEARANCE, LOOP = 0.24, 0.36, 0.3  # Between arcs; from an arc to a node; a loop's height.
ORDERING_PASSES = 4
# At which of the points along its arc a label may stand, the best place first.
LABEL_PLACES = [24, 22, 26, 19, 29, 17, 31, 14, 34, 12, 36]


def node_places(scene: NetworkScene) -> Array:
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


def arc_bends(scene: NetworkScene, places: Array) -> Iterator[float]:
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
        others = np.delete(places, [tail, head], axis=0)
        fan = (np.arange(counts[ends]) - (counts[ends] - 1) / 2) * LANE
        swings = np.array([0, 1, -1, 2, -2, 3, -3, 4, -4, 6, -6]) * LANE
        is_passing = (others[:, 0] == start[0]) & (
            (others[:, 1] - start[1]) * (others[:, 1] - end[1]) < 0
        )
        if start[0] == end[0] and is_passing.any():  # Within a layer, arcs nest like arches.
            swings = swings[:1] + ARCH * abs(end[1] - start[1]) * (-1) ** int(is_passing.sum())
        rooms = [
            clearances(arches(start, end, swings + edge), others, CLEARANCE)
            for edge in fan[[0, -1]]
        ]
        bend = swings[np.minimum(*rooms).argmax()] + fan[lane]
        yield bend if tail < head else -bend


def label_places(curves: Array, nodes: Array) -> Iterator[Array]:
    """Yield a place on each curve for its label, away from nodes, earlier labels and other arcs."""
    taken = nodes
    for arc, curve in enumerate(curves):
        spots, others = curve[LABEL_PLACES, None], np.delete(curves, arc, axis=0).reshape(-1, 2)
        to_text = clearances(spots / (2, 1), taken / (2, 1), LANE)
        room = 2 * to_text + clearances(spots, others, LANE * 0.7)
        taken = np.vstack((taken, spots[room.argmax()]))
        yield taken[-1]
