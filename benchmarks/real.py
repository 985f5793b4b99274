"""Networks made from other people's data: circuits, roads, a brain, and a stereo pair.

The seed picks the districts, the strokes, the hemisphere and the labels. So another seed gives
instances that no kernel was tuned on. The circuits have no seed.
"""

import gzip
from pathlib import Path

import numpy as np
from nilearn import datasets, surface
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from skimage import data

from benchmarks.networks import Arcs, arcs_of, neighbours, terminals

_DATA = Path(__file__).parents[2] / "shared" / "data"
_HARD = 10_000  # A seed's capacity, which is above that of all its links.


def _dimacs(name):
    """The fields of the lines of each kind, as text."""
    with gzip.open(_DATA / name, "rt") as file:
        lines = [line.split() for line in file]
    return ([line[1:] for line in lines if line[0] == kind] for kind in "pna")


def circuit(name):
    (problem,), ends, arcs = _dimacs(f"circuits/{name}.max.gz")
    nodes, (tails, heads, capacities) = int(problem[1]), np.array(arcs, int).T.copy()
    assert ends == [[str(nodes - 1), "s"], [str(nodes), "t"]]
    return Arcs(nodes, tails - 1, heads - 1, capacities)


def _distances(count, ones, others, lengths, start):
    return dijkstra(csr_array((lengths, (ones, others)), (count, count)), False, start)


def roads(rng):
    """Washington DC: between the file's own depots, and from one district to the outskirts."""
    (problem,), supplies, arcs = _dimacs("min-cost/road_flow_01_DC_a.min.gz")
    count, (tails, heads, _, capacities, times) = int(problem[1]), np.array(arcs, int).T
    streets, gains = (tails - 1, heads - 1, capacities), np.zeros(count, int)
    gains[np.array(supplies, int)[:, 0] - 1] = 10 * np.array(supplies, int)[:, 1]
    yield "between depots", arcs_of(count, streets, *terminals(gains))
    rank = _distances(count, *streets[:2], times + 1, rng.integers(count)).argsort().argsort()
    gains = _HARD * (rank < count // 10) - _HARD * (rank > count - count // 4)
    yield "out of a district", arcs_of(count, streets, *terminals(gains))


def _segmentation(gains, values, pairs, strength):
    """Links are weak where the values differ, as Boykov and Jolly have them."""
    groups = []
    for one, other in pairs:
        contrast = (values[one] - values[other]) ** 2
        links = (strength * np.exp(-contrast / (2 * contrast.mean()))).astype(int) + 1
        groups += [(one, other, links), (other, one, links)]
    return arcs_of(len(gains), *groups, *terminals(gains.astype(int)))


def brain(rng):
    """The MNI template at 2 mm. It is an average of scans, so it gets the noise of one back."""
    scan = datasets.load_mni152_template(resolution=2).get_fdata()
    nodes, is_head = np.arange(scan.size).reshape(scan.shape), scan.ravel() > 0.1
    values = (scan + rng.normal(0, 0.02, scan.shape)).ravel()
    pairs = list(neighbours(nodes, range(3)))
    centre = np.divide(scan.shape, 2) + rng.uniform(-8, 8, 3)
    radius = np.linalg.norm(np.indices(scan.shape).reshape(3, -1).T - centre, axis=1)
    seeds = _HARD * ((values > 0.8) & (radius < 25)) - _HARD * (~is_head & (radius > 45))
    yield "from seeds", _segmentation(seeds, values, pairs, 100)
    white = 1000 * (values - rng.uniform(0.7, 0.78))
    yield "by regional costs", _segmentation(white, values, pairs, 60)
    number = np.cumsum(is_head) - 1
    inside = [number[np.array(pair)[:, is_head[pair[0]] & is_head[pair[1]]]] for pair in pairs]
    yield "within its mask", _segmentation(white[is_head], values[is_head], inside, 60)


def cortex(rng, side):
    """The mesh of fsaverage5, with the depth of each vertex in the folds."""
    files = datasets.fetch_surf_fsaverage("fsaverage5")
    mesh = surface.load_surf_mesh(files[f"pial_{side}"])
    depth = surface.load_surf_data(files[f"sulc_{side}"]).astype(float)
    ends = np.array([mesh.faces.ravel(), np.roll(mesh.faces, 1, axis=1).ravel()], int)
    pair = ends[:, ends[0] < ends[1]]
    hops = _distances(len(depth), *pair, np.ones(pair.shape[1]), rng.integers(len(depth)))
    seeds = _HARD * (hops < 8) - _HARD * (hops > 45)
    yield "from seeds", _segmentation(seeds, depth, [pair], 100)
    yield "by regional costs", _segmentation(100 * depth, depth, [pair], 30)


def mismatches(step, labels):
    """For each disparity, how badly each pixel of the left picture matches the right one."""
    left, right = (side[::step, ::step].astype(int) for side in data.stereo_motorcycle()[:2])
    shifted = (np.roll(right, label, axis=1) for label in range(labels))
    return np.array([np.minimum(abs(left - other).sum(axis=2), 60) for other in shifted])


def layered_stereo(rng):
    """Ishikawa's network: a chain of nodes for each pixel, which is cut at its disparity."""
    costs = mismatches(4, 17)
    nodes, smoothness = np.arange(costs[1:].size).reshape(costs[1:].shape), rng.integers(5, 9)
    groups = [(nodes[:-1], nodes[1:], costs[1:-1]), (nodes[1:], nodes[:-1], _HARD)]
    for one, other in neighbours(nodes, (1, 2)):
        groups += [(one, other, smoothness), (other, one, smoothness)]
    ends = (nodes.size, nodes[0], costs[0]), (nodes[-1], nodes.size + 1, costs[-1])
    return arcs_of(nodes.size, *groups, *ends)


def layered_scan(rng):
    """The top of the brain as a surface with slopes of 1 at most (Li, Wu, Chen and Sonka)."""
    scan = datasets.load_mni152_template(resolution=2).get_fdata()[15:-15, 15:-15, 50:]
    costs = (1000 * np.diff(scan + rng.normal(0, 0.02, scan.shape))).astype(int)
    gains = -np.diff(costs, prepend=costs.max(axis=2, keepdims=True) + 1)
    nodes, unlimited = np.arange(gains.size).reshape(gains.shape), gains[gains > 0].sum() + 1
    groups = [(nodes[..., 1:], nodes[..., :-1], unlimited)]
    for one, other in neighbours(nodes, (0, 1)):
        groups += [(a[..., 1:], b[..., :-1], unlimited) for a, b in ((one, other), (other, one))]
    return arcs_of(nodes.size, *groups, *terminals(gains.ravel()))


def expansion(costs, labels, alpha, smoothness=20):
    """The move in which any pixel may take the label ``alpha``. Those that do are cut off."""
    nodes, flat = np.arange(labels.size).reshape(labels.shape), labels.ravel()
    gains = (costs[alpha] - np.take_along_axis(costs, labels[None], 0)[0]).ravel()
    groups = []
    for one, other in neighbours(nodes, (0, 1)):
        now, first, second = (
            smoothness * (a != b)
            for a, b in ((flat[one], flat[other]), (flat[one], alpha), (flat[other], alpha))
        )
        link = (first + second - now) // 2
        np.add.at(gains, one, second - now - link)
        np.add.at(gains, other, first - now - link)
        groups += [(one[link > 0], other[link > 0], link[link > 0])]
        groups += [(other[link > 0], one[link > 0], link[link > 0])]
    return arcs_of(nodes.size, *groups, *terminals(gains))


def expansions(rng):
    """From one label, as in a first move; and from the true disparities, as in a late one."""
    costs, truth = mismatches(1, 61), data.stereo_motorcycle()[2]
    truth = np.nan_to_num(truth, posinf=0).round().astype(int).clip(0, 60)
    for name, labels in (("first", np.full_like(truth, 12)), ("late", truth)):
        yield name, expansion(costs, labels, rng.integers(18, 50))


def networks(seed):
    rng = np.random.default_rng(seed)
    if _DATA.is_dir():
        for name in ("ibm07", "ibm12", "neuron"):
            yield f"circuit {name}", circuit(name)
        yield from ((f"roads, {name}", arcs) for name, arcs in roads(rng))
    yield from ((f"brain, {name}", arcs) for name, arcs in brain(rng))
    side = "left" if seed % 2 else "right"
    yield from ((f"{side} cortex, {name}", arcs) for name, arcs in cortex(rng, side))
    yield "layered stereo", layered_stereo(rng)
    yield "layered surface in a scan", layered_scan(rng)
    yield from ((f"stereo, {name} expansion", arcs) for name, arcs in expansions(rng))
