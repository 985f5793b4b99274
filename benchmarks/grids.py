"""Images, volumes and block models, from the arrays to the mask."""

import itertools
import math
from functools import partial
from pathlib import Path

import maxflow
import numpy as np
import pymineflow

import cutwater
from benchmarks import networks, photographs
from benchmarks.peers import fastest_peer
from benchmarks.timing import Figure, Race, best_time, in_child, peak_bytes

_MINE = Path(__file__).parents[2] / "shared" / "data" / "closure" / "bauxitemed.dat.gz"


def costs_of(image):
    return np.maximum(-image.gains, 0), np.maximum(image.gains, 0)


def pymaxflow_grid(cost_in, cost_out, links):
    """The graph, solved, with its nodes and its flow. Its sink side is the cells that are out."""
    kind = maxflow.GraphFloat if cost_in.dtype == float else maxflow.GraphInt
    graph = kind(cost_in.size, cost_in.size * len(links))
    nodes = graph.add_grid_nodes(cost_in.shape)
    for offset, prices in links.items():
        structure = np.zeros((3,) * cost_in.ndim, int)
        structure[tuple(np.add(offset, 1))] = 1
        graph.add_grid_edges(nodes, prices, structure, symmetric=True)
    graph.add_grid_tedges(nodes, cost_out, cost_in)
    return graph, nodes, graph.maxflow()


def pymaxflow_value(*problem):
    graph, nodes, value = pymaxflow_grid(*problem)
    graph.get_grid_segments(nodes)
    return value


def _ours(*problem):
    return cutwater.grid_cut(*problem).mask.size


def _fastest_on(image, problem, patience):
    value = in_child(lambda: cutwater.grid_cut(*problem).value)
    is_float, times = isinstance(value, float), []
    timed = partial(
        best_time, partial(pymaxflow_value, *problem), limit=0 if is_float else patience
    )
    if outcome := in_child(timed):
        assert math.isclose(outcome[1], value, rel_tol=1e-9 if is_float else 0, abs_tol=1e-9)
        times.append((outcome[0], "PyMaxflow, grid"))
    if not is_float:
        times.append(
            fastest_peer(image.arcs(), value, 1.5 * min(times)[0] if times else patience, True)
        )
    return min(times)


def _images(seed):
    rng = np.random.default_rng(seed)
    for make, name, neighbours in photographs.SAMPLES:
        yield (
            f"{name}, {make.__name__.replace('_', ' ')}, {neighbours}",
            make(rng, name, neighbours),
        )
    for side, neighbours in ((110, 6), (64, 26)):
        yield f"volume of {side}, {neighbours}", photographs.volume(rng, (side,) * 3, neighbours)


def _in_both_kinds(seed):
    for name, image in _images(seed):
        yield f"{name} neighbours, integers", image.in_hundredths()
        yield f"{name} neighbours, floats", image


def images(seed):
    for name, image in _in_both_kinds(seed):
        problem = *costs_of(image), image.links
        yield Race(name, partial(_ours, *problem), None, peer=partial(_fastest_on, image, problem))


def cone(benches):
    """At 45 degrees, for a model whose bottom bench is first."""
    steps = range(-benches, benches + 1)
    offsets = itertools.product(range(1, benches + 1), steps, steps)
    return [offset for offset in offsets if math.hypot(*offset[1:]) <= offset[0]]


def block_models(seed):
    rng = np.random.default_rng(seed)
    if _MINE.exists():
        bauxite = np.loadtxt(_MINE, int).reshape(26, 120, 120)
        yield from (("bauxite", bauxite, benches) for benches in (1, 3, 8))
        yield "bauxite in half blocks", bauxite.repeat(2, 0).repeat(2, 1).repeat(2, 2), 9
    for side, depth, benches in ((110, 35, 9), (160, 40, 5), (240, 50, 1), (240, 50, 8)):
        yield "ore bodies", networks.ore_bodies(rng, side, depth)[::-1].copy(), benches


def mineflow_model(shape, benches, slope=45):
    """Ready to be made, from the indices that it wants."""
    iz, iy, ix = np.indices(shape, np.int32).reshape(3, -1)
    return partial(
        pymineflow.PitModel,
        ix=ix,
        iy=iy,
        iz=iz,
        block_size=(1, 1, 1),
        slopes=slope,
        n_benches=benches,
    )


def _pit(values, offsets):
    pit = cutwater.max_closure(values, offsets=offsets)
    return pit.value, int(np.count_nonzero(pit.members))


def _mineflow(values, benches, _):
    model = mineflow_model(values.shape, benches)
    seconds, value = in_child(partial(best_time, lambda: model().solve(values.ravel()).value))
    assert value == in_child(partial(_pit, values, cone(benches)))[0]
    return seconds, "pymineflow"


def mines(seed):
    for name, values, benches in block_models(seed):
        title = f"{name}, {values.size / 1e6:.1f}M blocks, {benches} benches"
        solve = partial(_pit, values, cone(benches))
        yield Race(title, solve, None, peer=partial(_mineflow, values, benches))


def _sloped_pit(values, slope, benches):
    return _pit(values, cutwater.slope_offsets(slope, benches=benches))


def _sloped_mineflow(values, slope, benches, _):
    """It takes only integers, so it gets millionths."""
    model = mineflow_model(values.shape, benches, slope)

    def solve():
        return model().solve(np.rint(1e6 * values.ravel()).astype(int)).value / 1e6

    seconds, value = in_child(partial(best_time, solve))
    ours = in_child(partial(_sloped_pit, values, slope, benches))[0]
    assert math.isclose(value, ours, rel_tol=1e-7), (value, ours)
    return seconds, "pymineflow"


def float_pits(seed):
    rng = np.random.default_rng(seed)
    models = [("ore bodies", networks.ore_bodies(rng, 110, 35)[::-1])]
    if _MINE.exists():
        models.append(("bauxite", np.loadtxt(_MINE, int).reshape(26, 120, 120)))
    for (name, values), slope in itertools.product(models, (30, 38, 45)):
        problem = values * rng.uniform(0.99, 1.01, values.shape), slope, 20
        solve, peer = (partial(one, *problem) for one in (_sloped_pit, _sloped_mineflow))
        yield Race(f"{name}, {slope} degrees", solve, None, peer=peer)


def near_ties(seed):
    """In half of a volume, the two costs are equal but for rounding."""
    cost_out = 2 * np.random.default_rng(seed).random((80, 80, 80))
    cost_in = cost_out + 9 * (np.arange(80)[:, None, None] >= 40)
    floats = cost_in + 0.7 + 0.7 + 0.7 - 0.7 - 0.7 - 0.7, cost_out, 0.7
    integers = (1000 * cost_in).astype(int), (1000 * cost_out).astype(int), 700
    small = np.ones((4, 4, 4)), 0.1, 0.7
    (real, whole) = (
        (in_child(partial(best_time, solve))[0], peak_bytes(solve, partial(_ours, *small))[0])
        for solve in (partial(_ours, *floats), partial(_ours, *integers))
    )
    for index, measure in enumerate(("time", "memory")):
        yield Figure(f"a volume of 80: {measure}", real[index] / whole[index], "x integers", 2)


def grid_memory(seed):
    for name, image in _in_both_kinds(seed):
        problem = *costs_of(image), image.links
        corner = (slice(8),) * image.gains.ndim
        small = (
            *(costs[corner] for costs in problem[:2]),
            {offset: prices[corner] for offset, prices in image.links.items()},
        )
        ours, theirs = (
            peak_bytes(partial(solve, *problem), partial(solve, *small))[0]
            for solve in (_ours, pymaxflow_value)
        )
        yield Figure(name, ours / theirs, "x PyMaxflow's memory", 0.5)
    for name, values, benches in block_models(seed):
        solve = partial(_pit, offsets=cone(benches))
        memory = peak_bytes(partial(solve, values), partial(solve, values[:, :9, :9]))[0]
        yield Figure(f"{name}, {benches} benches", memory / values.size, "bytes a block", 64)


def large_volume(seed):
    rng, name = np.random.default_rng(seed), "512x512x256 floats, 6 neighbours"
    voxels = np.sign(networks.blobs(rng, (128, 128, 64), 40)).repeat(4, 0).repeat(4, 1).repeat(4, 2)
    voxels += rng.normal(0, 1.5, voxels.shape)
    links = {
        offset: 1.2 * np.exp(-(np.diff(voxels, axis=axis) ** 2) / 9)
        for axis, offset in enumerate(map(tuple, np.eye(3, dtype=int).tolist()))
    }
    memory, seconds = peak_bytes(partial(_ours, 0, voxels, links))
    yield from (Figure(name, seconds, "s"), Figure(name, memory / 1e9, "GB"))


SUITES = {suite.__name__: suite for suite in (grid_memory, large_volume, near_ties)}
