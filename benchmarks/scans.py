"""Cuts of a brain scan, of a mesh and of superpixels, from the costs and links to the mask."""

import math
from functools import partial

import maxflow
import numpy as np
from nilearn import datasets, surface
from skimage import data, segmentation

import cutwater
from benchmarks import grids
from benchmarks.timing import Figure, Race, best_time, in_child, peak_bytes
from cutwater.geometry import windows

_HARD = 1000.0


def padded_links(image, **options):
    """Contrast links with an array of the grid's own shape for each offset, as PyMaxflow needs."""
    links = cutwater.contrast_links(image, **options)
    shape = image.shape[: len(next(iter(links)))]
    padded = {offset: np.zeros(shape) for offset in links}
    for offset, prices in links.items():
        padded[offset][windows(shape, offset)[0]] = prices
    return padded


def brain(rng):
    """The MNI template at 2 mm, with the noise of one scan, and its links."""
    scan = datasets.load_mni152_template(resolution=2).get_fdata()
    noisy = np.ascontiguousarray(scan + rng.normal(0, 0.02, scan.shape))
    centre = np.divide(scan.shape, 2) + rng.uniform(-8, 8, 3)
    radius = np.linalg.norm(np.moveaxis(np.indices(scan.shape), 0, -1) - centre, axis=-1)
    return scan, noisy, radius, padded_links(noisy)


def _cortex(rng):
    files = datasets.fetch_surf_fsaverage("fsaverage5")
    mesh = surface.load_surf_mesh(files["pial_left"])
    depth = surface.load_surf_data(files["sulc_left"]).astype(float)
    ends = np.array([mesh.faces.ravel(), np.roll(mesh.faces, 1, axis=1).ravel()], int)
    ones, others = ends[:, ends[0] < ends[1]]
    edges = ones, others, contrast(depth[:, None], ones, others)
    away = np.linalg.norm(mesh.coordinates - rng.choice(mesh.coordinates), axis=1)
    yield "from seeds", (_HARD * (away > 80), _HARD * (away < 20), *edges)
    yield "by regional costs", (np.maximum(-3 * depth, 0), np.maximum(3 * depth, 0), *edges)


def _superpixels(name, count):
    photo = getattr(data, name)()
    labels = segmentation.slic(photo, count, start_label=0)
    sizes = np.bincount(labels.ravel())
    colours = np.array([np.bincount(labels.ravel(), one.ravel()) / sizes for one in photo.T.mT]).T
    pairs = [
        np.sort([labels[w].ravel() for w in windows(labels.shape, o)], 0)
        for o in np.eye(2, dtype=int)
    ]
    pairs = np.unique(np.hstack(pairs), axis=1)
    ones, others = pairs[:, pairs[0] != pairs[1]]
    warmth = colours[:, 0] - colours[:, 2]
    gains = (warmth - np.median(warmth)) / warmth.std()
    return (
        np.maximum(-gains, 0),
        np.maximum(gains, 0),
        ones,
        others,
        contrast(colours, ones, others),
    )


def contrast(values, ones, others):
    squares = ((values[ones] - values[others]) ** 2).sum(axis=1)
    return np.exp(-squares / (2 * squares.mean()))


def our_graph(cost_in, cost_out, ones, others, links):
    net = cutwater.Network(ones, others, links, directed=False)
    return cutwater.graph_cut(cost_in, cost_out, net)


def pymaxflow_graph(cost_in, cost_out, ones, others, links):
    graph = maxflow.GraphFloat(len(cost_in), len(links))
    nodes = graph.add_nodes(len(cost_in))
    graph.add_edges(ones, others, links, links)
    graph.add_grid_tedges(nodes, cost_out, cost_in)
    value = graph.maxflow()
    graph.get_grid_segments(nodes)
    return value


def _our_region(cost_in, cost_out, links, region):
    return cutwater.grid_cut(cost_in, cost_out, links, region=region)


def _pymaxflow_region(cost_in, cost_out, links, region):
    """Its users number the cells of the region themselves."""
    cells = np.flatnonzero(region)
    number = np.full(region.size, -1, np.int32)
    number[cells] = np.arange(len(cells))
    edges = []
    for offset, prices in links.items():
        others = number[cells + np.dot(offset, region.strides)]
        ones = np.flatnonzero(others >= 0)
        edges.append((ones, others[ones], prices.take(cells[ones])))
    costs = cost_in.take(cells), cost_out.take(cells)
    return pymaxflow_graph(*costs, *map(np.concatenate, zip(*edges, strict=True)))


def problems(seed):
    rng = np.random.default_rng(seed)
    scan, noisy, radius, links = brain(rng)
    costs = _HARD * ((scan < 0.1) & (radius > 45)), _HARD * ((noisy > 0.8) & (radius < 25))
    yield "brain, from seeds", cutwater.grid_cut, grids.pymaxflow_value, (*costs, links)
    white = 16 * (noisy - rng.uniform(0.7, 0.78))
    costs = np.maximum(-white, 0), np.maximum(white, 0)
    yield "brain, by regional costs", cutwater.grid_cut, grids.pymaxflow_value, (*costs, links)
    for region in (radius < 20.7, np.pad(scan[1:-1, 1:-1, 1:-1] > 0.1, 1)):
        name = f"brain, a region of {region.sum():,} voxels"
        yield name, _our_region, _pymaxflow_region, (*costs, links, np.ascontiguousarray(region))
    for name, problem in _cortex(rng):
        yield f"cortex mesh, {name}", our_graph, pymaxflow_graph, problem
    for name, count in (("coffee", 1000), ("astronaut", 10_000)):
        problem = _superpixels(name, count)
        yield f"{name}, {len(problem[0]):,} superpixels", our_graph, pymaxflow_graph, problem


def _peer(ours, theirs, problem, _):
    seconds, value = in_child(partial(best_time, partial(theirs, *problem)))
    assert math.isclose(value, in_child(lambda: ours(*problem).value), rel_tol=1e-9)
    return seconds, "PyMaxflow"


def _mask(ours, problem):
    return ours(*problem).mask.size


def race(name, ours, theirs, problem):
    peer = partial(_peer, ours, theirs, problem)
    return Race(name, partial(_mask, ours, problem), None, peer=peer)


def scans(seed):
    return (race(*problem) for problem in problems(seed))


def region_memory(seed):
    for name, ours, theirs, problem in problems(seed):
        if ours is _our_region:
            small = (
                *problem[:3],
                np.pad(problem[3][50:54, 50:54, 50:54], [(50, n - 54) for n in problem[3].shape]),
            )
            peaks = [
                peak_bytes(partial(solve, *problem), partial(solve, *small))[0]
                for solve in (lambda *given: _mask(_our_region, given), theirs)
            ]
            yield Figure(name, peaks[0] / peaks[1], "x PyMaxflow's memory")


SUITES = {"region_memory": region_memory}
