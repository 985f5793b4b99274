"""Cuts as an image analyst sets them up: from a box, from strokes, or from grey levels."""

import numpy as np

import cutwater
from benchmarks import grids, samples, scans

_HARD = 1e4  # More than all the links of a cell. PyMaxflow cannot take infinity.


def _colour_costs(photo, *samples):
    """For each sample of pixels, how surprising each pixel's colour would be in it."""
    bins = photo.astype(int) // 32 @ [64, 8, 1]
    counts = [np.bincount(bins[sample], minlength=512) + 1 for sample in samples]
    return [np.log(count.sum() / count)[bins] for count in counts]


def from_a_box(rng, photo):
    """GrabCut's first round. The two colour models overlap, so costs are weak beside links."""
    box, margins = np.zeros(photo.shape[:2], bool), photo.shape[:2] / rng.uniform(5, 9, 2)
    box[tuple(slice(margin, -margin) for margin in margins.astype(int))] = True
    cost_in, cost_out = _colour_costs(photo, box, ~box)
    return (
        np.where(box, cost_in, _HARD),
        cost_out,
        scans.padded_links(photo, neighbours=8, strength=50),
    )


def from_strokes(rng, photo):
    """A cross on the object, a stroke along each side, and no other costs."""
    rows, cols = np.meshgrid(*(np.linspace(-1, 1, n) for n in photo.shape[:2]), indexing="ij")
    down, right = abs(rows - rng.uniform(-0.1, 0.1)), abs(cols - rng.uniform(-0.1, 0.1))
    inside = (np.minimum(down, right) < 0.02) & (np.maximum(down, right) < 0.25)
    outside = (abs(np.maximum(abs(rows), abs(cols)) - 0.9) < 0.02) & (abs(rows * cols) < 0.5)
    return _HARD * outside, _HARD * inside, scans.padded_links(photo, neighbours=8)


def from_marked_rows(rng, scan):
    """The dark and the bright voxels on every eighth row of one slice, and no other costs."""
    rows = np.s_[rng.integers(8) :: 8, :, scan.shape[2] // 2 + rng.integers(-5, 6)]
    dark, bright = np.quantile(scan[rows][scan[rows] > 0], [0.3, 0.8])
    cost_in, cost_out = np.zeros((2, *scan.shape))
    cost_in[rows][scan[rows] < dark] = cost_out[rows][scan[rows] > bright] = _HARD
    return cost_in, cost_out, scans.padded_links(scan)


def from_grey_levels(rng, scan):
    gains = (scan - scan.mean() * rng.uniform(0.9, 1.3)) / scan.std()
    return np.maximum(-gains, 0), np.maximum(gains, 0), scans.padded_links(scan, strength=2)


def pictures(seed):
    rng = np.random.default_rng(seed)
    for images, ways in (
        (samples.photographs(), (from_a_box, from_strokes)),
        (samples.scans(), (from_marked_rows, from_grey_levels)),
    ):
        for name, image in images:
            for way in ways:
                title = f"{name}, {way.__name__.replace('_', ' ')}"
                yield scans.race(title, cutwater.grid_cut, grids.pymaxflow_value, way(rng, image))


def mesh_problems(rng, points, faces, values):
    ends = np.sort([faces.ravel(), np.roll(faces, 1, axis=1).ravel()], axis=0).astype(int)
    ones, others = np.unique(ends, axis=1)
    edges = ones, others, scans.contrast(values[:, None], ones, others)
    rank = np.linalg.norm(points - rng.choice(points), axis=1).argsort().argsort() / len(points)
    yield "from seeds", (_HARD * (rank > 0.6), _HARD * (rank < 0.03), *edges)
    gains = (values - values.mean()) / values.std()
    yield "by regional costs", (np.maximum(-gains, 0), np.maximum(gains, 0), *edges)


def meshes(seed):
    rng = np.random.default_rng(seed)
    for name, *mesh in samples.meshes():
        for way, problem in mesh_problems(rng, *mesh):
            yield scans.race(f"{name}, {way}", scans.our_graph, scans.pymaxflow_graph, problem)
