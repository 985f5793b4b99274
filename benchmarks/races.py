"""The suites in which cutwater races the fastest peer to the value of a flow."""

import itertools
from functools import partial

import numpy as np

import cutwater
from benchmarks import (
    batches,
    connectivity,
    costs,
    edits,
    grids,
    labels,
    loads,
    networks,
    photographs,
    points,
    real,
    scans,
    segmenting,
    shapes,
    shortages,
    small,
    spreadsheets,
    tables,
    tall_tables,
)
from benchmarks.networks import Arcs
from benchmarks.peers import biadjacency
from benchmarks.timing import Race
from cutwater import generate
from cutwater.boards.board import Board
from cutwater.boards.textbook import placement_network
from cutwater.rooms.arguments import read_room
from cutwater.rooms.textbook import escape_network


def _explicit(network, unlimited, is_matching=False):
    tails, heads, role = network.arcs
    capacities = np.where(network.capacities.is_infinite(), unlimited, network.capacities.values)
    return Arcs(len(role), tails, heads, capacities.astype(np.int64), is_matching)


def board_race(name, board, piece="knight"):
    total, heaviest = int(board.sum(dtype=np.int64)), int(board.max())
    return Race(
        name,
        lambda: total - cutwater.place(board, piece).value,
        lambda: _explicit(placement_network(Board(board, piece)), heaviest, board.dtype == bool),
    )


def room_race(name, heights, occupied, jump, exits=None):
    room = heights.astype(np.int64), occupied, jump, "euclidean", exits
    return Race(
        name,
        lambda: cutwater.escape(*room).escaped,
        lambda: _explicit(escape_network(read_room(*room)), heights.max()),
    )


def closure_race(name, weights, tails, heads):
    gains = int(weights[weights > 0].sum())
    return Race(
        name,
        lambda: gains - cutwater.max_closure(weights, tails, heads).value,
        lambda: networks.arcs_of(len(weights), (tails, heads, gains), *networks.terminals(weights)),
    )


def network_race(name, arcs, cut=False):
    def solve():
        network = cutwater.Network(arcs.tails, arcs.heads, arcs.capacities, arcs.nodes)
        best = cutwater.min_cut(network, arcs.source, arcs.sink)
        assert not cut or best.source_side[arcs.source]
        return best.value

    return Race(f"{name}, {len(arcs.tails) / 1e6:.1f}M arcs", solve, lambda: arcs, cut)


def _size(shape):
    return "x".join(map(str, shape))


def knights(seed):
    seeds = itertools.count(1000 * seed)
    for side, percent in itertools.product((200, 450, 1000), (5, 10, 20, 30, 40, 50, 60)):
        free = generate.board("random", (side, side), next(seeds), percent / 100)
        yield board_race(f"{side}x{side}, {percent}% blocked", free)
    for family, shape in [
        *itertools.product(("clustered", "lopsided", "two-colours", "maze"), [(700, 700)]),
        ("long-paths", (700, 700)),
        ("random", (12, 30_000)),
        ("random", (8000, 50)),
    ]:
        yield board_race(
            f"{_size(shape)}, {family}", generate.board(family, shape, next(seeds), 0.25)
        )


def weighted(seed):
    seeds = itertools.count(1000 * seed)

    def board(family, shape, heaviest, density=0.1):
        free = generate.board(family, shape, next(seeds), density)
        return generate.weights(free, next(seeds), heaviest).astype(np.int64)

    for side, heaviest in itertools.product((200, 450, 1000), (3, 100, 4000)):
        yield board_race(
            f"{side}x{side}, weights to {heaviest}", board("random", (side, side), heaviest)
        )
    # Only here are the totals too large for the peers that have 32 bits.
    yield board_race("450x450, weights to 10^9", board("random", (450, 450), 10**9))
    for piece in ("wazir", "camel", "giraffe"):
        yield board_race(f"500x500, {piece}", board("random", (500, 500), 100), piece)
    for family, shape in (
        ("random", (500, 500)),
        ("clustered", (500, 500)),
        ("random", (15, 15_000)),
    ):
        yield board_race(f"{_size(shape)}, {family}, 35% blocked", board(family, shape, 100, 0.35))
    yield board_race("700x700, long-paths", board("long-paths", (700, 700), 100))


def leapers(seed):
    for number, piece in enumerate(("wazir", "ferz", "dabbaba", "camel", "zebra", "giraffe")):
        free = generate.board("random", (600, 600), 1000 * seed + number, 0.2)
        yield board_race(f"600x600, {piece}", free, piece)


def lizards(seed):
    seeds = itertools.count(1000 * seed)
    for side, jump, percent in itertools.product((80, 200, 500), (1, 2, 3, 4), (1, 8, 50)):
        room = generate.room("random", (side, side), next(seeds), percent / 100, jump)
        yield room_race(f"{side}x{side}, jump {jump}, {percent}% occupied", *room, jump)
    for family, shape, jump, density in [
        ("pins", (300, 300), 1, 1 / 100),
        ("pins", (300, 300), 1, 1 / 64),
        ("pins", (300, 300), 1, 1 / 9),
        ("maze", (300, 300), 2, 0.01),
        ("crowded-rim", (300, 300), 2, 0.2),
        ("metric-trap", (400, 400), 3, 0.05),
        ("random", (30, 4000), 2, 0.2),
    ]:
        room = generate.room(family, shape, next(seeds), density, jump)
        yield room_race(
            f"{_size(shape)}, {family}, jump {jump}, {density:.1%} occupied", *room, jump
        )


GENERAL = [
    ("noisy blobs", networks.image, (150, 150), (1000, 1000)),
    ("volume", networks.image, (25, 25, 25), (80, 80, 80)),
    ("GENRMF long", networks.genrmf, (14, 110), (28, 250)),
    ("GENRMF wide", networks.genrmf, (60, 6), (120, 10)),
    ("random levels", networks.random_levels, (64, 520), (2000, 150)),
    ("weighted bipartite", networks.bipartite, (150_000, 5, 1, 100)),
]
MATCHINGS_AND_CLOSURES = [
    ("random bipartite", networks.bipartite, (20_000, 4), (250_000, 4)),
    ("power-law bipartite", networks.bipartite, (250_000, 5, 2.5)),
    ("open pit", networks.open_pit, (35, 15), (100, 35)),
]


def _families(rng, families, cut=False):
    for name, make, *sizes in families:
        for size in sizes:
            yield network_race(name, make(rng, *size), cut)


def general(seed, cut=False):
    rng = np.random.default_rng(seed)
    for make, photograph, neighbours in photographs.SAMPLES:
        name = f"{photograph}, {make.__name__.replace('_', ' ')}, {neighbours} neighbours"
        yield network_race(
            name, photographs.in_hundredths(make(rng, photograph, neighbours).arcs()), cut
        )
    yield from _families(rng, GENERAL, cut)
    for name, arcs in (
        ("noisy blobs", networks.image(rng, 450, 450)),
        (
            "photograph",
            photographs.in_hundredths(photographs.colour_model(rng, "coffee", 4).arcs()),
        ),
        ("GENRMF", networks.genrmf(rng, 28, 100)),
    ):
        yield network_race(f"shuffled {name}", networks.shuffled(rng, arcs), cut)


def real_networks(seed):
    return (network_race(name, arcs) for name, arcs in real.networks(seed))


def special(seed):
    """Networks, given as arcs, that go to the kernels for matchings and closures."""
    return _families(np.random.default_rng(seed), MATCHINGS_AND_CLOSURES)


def shape_race(name, turn, size, seed):
    problem, title = shapes.make(name, turn, size, seed), f"{name.replace('_', ' ')}, {turn}"
    kind = shapes.SHAPES[name]
    if kind in ("network", "board"):
        return (network_race if kind == "network" else board_race)(title, problem)
    return (closure_race if kind == "closure" else room_race)(title, *problem)


def hard_shapes(seed):
    for name in shapes.SHAPES:
        for turn in shapes.turns(name):
            yield shape_race(name, turn, 300_000, seed)._replace(most=10)


def matching(seed):
    rng = np.random.default_rng(seed)
    free = generate.board("random", (500, 500), seed, 0.1)
    for name, arcs in (
        ("random, degree 3", networks.bipartite(rng, 30_000, 3)),
        ("random, degree 2", networks.bipartite(rng, 500_000, 2)),
        ("random, degree 5", networks.bipartite(rng, 300_000, 5)),
        ("random, degree 30", networks.bipartite(rng, 100_000, 30)),
        ("power law", networks.bipartite(rng, 300_000, 5, 2.5)),
        ("banded", networks.banded(rng, 300_000, 4, 50)),
        ("knights", board_race("", free).arcs()),
        ("shuffled knights", networks.shuffled(rng, board_race("", free).arcs())),
    ):
        matrix = biadjacency(arcs)
        yield Race(
            f"{name}, {matrix.nnz / 1e6:.1f}M edges",
            lambda matrix=matrix: cutwater.max_matching(matrix).size,
            lambda arcs=arcs, matrix=matrix: arcs._replace(matrix=matrix),
        )


def independent_sets(seed):
    rng = np.random.default_rng(seed)
    for side, degree, skew, heaviest in itertools.product((3000, 200_000), [4], (1, 2.5), (1, 100)):
        arcs = networks.bipartite(rng, side, degree, skew)
        matrix = biadjacency(arcs)
        left, right = (rng.integers(1, heaviest + 1, count) for count in matrix.shape)
        rows, cols = matrix.nonzero()
        gains = np.append(left, -right)
        groups = (rows, cols + len(left), heaviest), *networks.terminals(gains)
        weights, total = (left, right) if heaviest > 1 else (), int(abs(gains).sum())
        yield Race(
            f"{side:,} a side, skew {skew}, weights to {heaviest}",
            partial(_left_out, total, matrix, *weights),
            partial(networks.arcs_of, len(gains), *groups, is_matching=heaviest == 1),
        )


def _left_out(total, *problem):
    return total - cutwater.max_independent_set(*problem).value


# Each suite with its targets: the geometric mean of its ratios, and the worst.
SUITES = {
    "knights": (knights, 20, 8),
    "leapers": (leapers, 20, 5),
    "weighted": (weighted, 5, 3),
    "lizards": (lizards, 20, 5),
    "real": (real_networks, 2, 1),
    "networks": (general, 2.5, 1.2),
    "cuts": (partial(general, cut=True), 2.5, 1.2),
    "shapes": (hard_shapes, 1.5, 0.5),
    "grids": (grids.images, 4, 2),
    "mines": (grids.mines, 2.5, 1.5),
    "scans": (scans.scans, 2, 1),
    "segmenting": (segmenting.pictures, 3, 1.5),
    "meshes": (segmenting.meshes, 2, 0.7),
    "float_pits": (grids.float_pits, 3, 2),
    "labels": (labels.labels, 4, 2.5),
    "denoising": (labels.denoising, 3, 1.5),
    "smooth_denoising": (labels.smooth_denoising, 2, 1.5),
    "series": (labels.series, 0.4, 0.3),
    "nested_pits": (edits.nested_pits, 2, 2),
    "costs": (costs.costs, 3, 1.5),
    "jobs": (costs.jobs, 2, 1),
    "shortages": (shortages.shortages, 2, 1),
    "spreadsheets": (spreadsheets.spreadsheets, 1.5, 1.5),
    "workbooks": (spreadsheets.workbooks, 1.5, 1),
    "assignments": (tables.assignments, 3, 0.7),
    "structured_assignments": (tables.structured_assignments, 1.5, 0.5),
    "varied_assignments": (tables.varied_assignments, 1.5, 0.5),
    "sparse_assignments": (tables.sparse_assignments, 2, 1),
    "transports": (tables.transports, 3, 1),
    "tall_tables": (tall_tables.tall_tables, 15, 8),
    "batches": (batches.batches, 1.3, 0.8),
    "transport_batches": (batches.transport_batches, 1.3, 0.8),
    "loads": (loads.loads, 2, 1),
    "points": (points.points, 15, 3),
    "small_calls": (small.small_calls, 1, 0.4),
    "global_cuts": (connectivity.global_cuts, 100, 10),
    "cut_trees": (connectivity.cut_trees, 20, 10),
    "thin_trees": (connectivity.thin_trees, 20, 5),
    "many_pairs": (connectivity.many_pairs, 3, 3),
    "special": (special, 2, 1),
    "matching": (matching, 3, 1),
    "independent_sets": (independent_sets, 2, 1),
}
