"""Many labels by alpha-expansion, and denoising by total variation."""

from functools import partial

import bkgco
import numpy as np
import prox_tv
from maxflow.fastmin import aexpansion_grid
from scipy.optimize import isotonic_regression
from skimage import data

import cutwater
from benchmarks import real, scans
from benchmarks.networks import neighbours
from benchmarks.timing import Figure, Race, best_time, in_child, peak_bytes

_RISING = {1: (np.inf, 0)}


def _truncated(count, most):
    return np.minimum(abs(np.arange(count) - np.arange(count)[:, None]), most)


def _scan(rng):
    return 255 * scans.brain(rng)[1][20:80, 25:89, 20:80]


def labellings(seed):
    """Costs in floats, one link, and the distances."""
    rng = np.random.default_rng(seed)
    costs = np.moveaxis(real.mismatches(2, 32), 0, -1) * rng.uniform(0.99, 1)
    yield "stereo", np.ascontiguousarray(costs), 8, _truncated(32, 3)
    photo = data.coffee().astype(float)
    colours = rng.choice(photo.reshape(-1, 3), 8)
    yield "colours", np.linalg.norm(photo[..., None, :] - colours, axis=-1), 40, _truncated(8, 1)
    noisy = data.camera()[::3, ::3, None] + rng.normal(0, 15, (171, 171, 1))
    yield "restoration", (noisy - 4 * np.arange(64)) ** 2 / 30, 4, _truncated(64, 8)
    costs = abs(_scan(rng)[..., None] - np.array([0, 90, 165, 220]))
    yield "tissues", costs, 8, _truncated(4, 1)


def _gco(costs, link, distances):
    shape, count = costs.shape[:-1], costs.shape[-1]
    if len(shape) == 2:
        solver = bkgco.GCO.grid(shape, count, costs.dtype)
    else:
        nodes = np.arange(costs.size // count).reshape(shape)
        solver = bkgco.GCO(nodes.size, count, costs.dtype)
        pairs = [np.reshape(pair, (2, -1)) for pair in neighbours(nodes, range(3))]
        solver.set_neighbors(tuple(np.hstack(pairs)))
    solver.set_data_cost(costs.reshape(-1, count))
    solver.set_smooth_cost((link * distances).astype(costs.dtype)).expansion()
    return solver.get_labeling().reshape(shape)


def _pymaxflow(costs, link, distances):
    kind = np.promote_types(costs.dtype, int)
    return aexpansion_grid(costs.astype(kind, copy=False), (link * distances).astype(kind))


def _energy(costs, link, distances, labels):
    pairs = neighbours(labels, range(labels.ndim))
    paid = sum(distances[one, other].sum() for one, other in pairs)
    return np.take_along_axis(costs, labels[..., None].astype(int), -1).sum() + link * paid


def _our_labels(*problem):
    return cutwater.label_cut(*problem).labels


def _fastest(problem, patience):
    """Local optima differ, so our energy need only come within 0.3% of each peer's.

    In floats, a peer may never stop. It sits out once it is slower than the other.
    """
    ours, times = _energy(*problem, in_child(partial(_our_labels, *problem))), []
    for name, solve in (("PyMaxflow", _pymaxflow), ("GCO", _gco)):
        limit = times[0][0] if times else patience
        if found := in_child(partial(best_time, partial(solve, *problem), 2, limit)):
            assert ours <= 1.003 * _energy(*problem, found[1]), ours / _energy(*problem, found[1])
            times.append((found[0], name))
    return min(times)


def _in_both_kinds(seed):
    for name, costs, link, distances in labellings(seed):
        for kind, table in (("integers", costs.round().astype(np.int32)), ("floats", costs)):
            yield f"{name}, {costs.shape[-1]} labels, {kind}", (table, link, distances)


def labels(seed):
    for name, problem in _in_both_kinds(seed):
        yield Race(name, partial(_our_labels, *problem), None, peer=partial(_fastest, problem))


def label_memory(seed):
    stereo, link, distances = next(labellings(seed))[1:]
    fewer = "stereo, 12 labels, floats", (stereo[..., :12].copy(), link, distances[:12, :12])
    for name, problem in (fewer, *_in_both_kinds(seed)):
        small = partial(_our_labels, problem[0][:4, :4], *problem[1:])
        memory = peak_bytes(partial(_our_labels, *problem), small)[0]
        yield Figure(name, memory / (4 * problem[0].size), "x the costs in 32 bits", 4)


def _our_levels(values, link):
    return cutwater.denoise_tv(values, link).denoised


def _total(values, link, levels):
    steps = sum(abs(np.diff(levels, axis=axis)).sum() for axis in range(levels.ndim))
    return ((levels - values) ** 2).sum() / 2 + link * steps


def _prox_tv(values, link, _):
    """Its default is rough, so it must only come near, from above."""
    floats = np.asfortranarray(values, float)
    solve = partial(prox_tv.tv1_2d, floats, link)
    if values.ndim == 3:
        solve = partial(prox_tv.tvgen, floats, [link] * 3, [1, 2, 3], [1] * 3)
    seconds, levels = in_child(partial(best_time, solve, 2))
    ours = _total(values, link, in_child(partial(_our_levels, values, link)))
    assert ours * (1 - 1e-9) <= _total(values, link, levels) <= 1.2 * ours
    return seconds, "prox_tv"


def denoising(seed):
    rng = np.random.default_rng(seed)
    for name, clean in (("camera", data.camera()), ("coins", data.coins()), ("scan", _scan(rng))):
        noisy = clean + rng.normal(0, 15, clean.shape)
        for kind, values in (("integers", noisy.round().astype(int)), ("floats", noisy)):
            for link in (5, 40):
                solve, peer = (partial(one, values, link) for one in (_our_levels, _prox_tv))
                yield Race(f"{name}, {kind}, links of {link}", solve, None, peer=peer)


def grey_sky(rng, side):
    """A gentle gradient in 8-bit colour. Returns the sum of the three channels."""
    rows, columns = np.mgrid[0 : 1 : side * 1j, 0 : 1 : side * 1j]
    light = 40 * rows + 4 * columns
    return sum(rng.normal(base + light, 0.4).round().astype(int) for base in (90, 130, 200))


def _smooth_photographs(rng):
    for name, sums in (("sky", grey_sky(rng, 1200)), ("retina", data.retina().sum(-1, int))):
        yield f"{name}, floats", sums / 3, 20
        yield f"{name}, integers", sums, 60


def smooth_denoising(seed):
    for name, *problem in _smooth_photographs(np.random.default_rng(seed)):
        yield Race(name, partial(_our_levels, *problem), None, peer=partial(_prox_tv, *problem))


def drifting_series(rng, length):
    """Noise on a random walk that slowly rises."""
    return rng.normal(rng.normal(1 / 500, 1 / 30, length).cumsum())


def _series_peer(values, links, _):
    name, solve = "prox_tv", partial(prox_tv.tv1_1d, values, links)
    if links is _RISING:
        name, solve = "SciPy", lambda: isotonic_regression(values).x
    seconds, levels = in_child(partial(best_time, solve))
    assert np.allclose(levels, in_child(partial(_our_levels, values, links)), rtol=0, atol=1e-5)
    return seconds, name


def series(seed):
    rng = np.random.default_rng(seed)
    steps = rng.normal(rng.normal(0, 3, 1000).repeat(1000))
    for name, values in (("drifting", drifting_series(rng, 10**6)), ("steps", steps)):
        for title, links in (("isotonic", _RISING), *((f"links of {n}", n) for n in (1, 10, 100))):
            solve, peer = (partial(one, values, links) for one in (_our_levels, _series_peer))
            yield Race(f"{name}, {title}", solve, None, peer=peer)


def denoising_at_scale(seed):
    """The memory for a large photograph, and how the time grows with four times the input."""
    rng = np.random.default_rng(seed)
    for name, values, link in _smooth_photographs(rng):
        small = partial(_our_levels, values[:40, :40], link)
        memory = peak_bytes(partial(_our_levels, values, link), small)[0]
        yield Figure(name, memory / values.size, "bytes a pixel", 150)
    for name, inputs, links in (
        ("sky", [grey_sky(rng, side) / 3 for side in (600, 1200)], 20),
        ("drifting series", [drifting_series(rng, n) for n in (10**6, 4 * 10**6)], _RISING),
    ):
        small, large = (_seconds(partial(_our_levels, values, links)) for values in inputs)
        yield Figure(f"{name}, 4 times as large", large / small, "x the time", 6)


def _seconds(work):
    return in_child(partial(best_time, work, 3))[0]


def _total_of(values, links, is_verified):
    result = cutwater.denoise_tv(values, links)
    if is_verified:
        result.verify()
    return result.value


def exact_denoising(seed):
    """What it costs to denoise floats that tie but for rounding, and to prove an answer."""
    rng = np.random.default_rng(seed)
    rows, columns = np.mgrid[-1:1:800j, -1:1:800j]
    wall = 180 - 25 * np.hypot(rows - 0.3, columns)
    sums = np.rint(wall + rng.normal(0, 0.5, (5, *wall.shape))).sum(0).astype(int)
    floats, integers = (
        _seconds(partial(_our_levels, *one)) for one in ((sums / 5, 15), (sums, 75))
    )
    yield Figure("the mean of five frames of a lit wall", floats / integers, "x integers", 1.5)
    photo = data.coins()
    noisy = photo + rng.normal(0, 15, photo.shape)
    for name, *problem in (
        ("lit wall", sums / 5, 15),
        ("noisy coins", noisy, 10),
        ("coins, sharp links", photo, cutwater.contrast_links(photo, strength=20, sigma=2)),
        ("noisy coins, sharp links", noisy, cutwater.contrast_links(noisy, strength=20, sigma=2)),
    ):
        proved, value = (_seconds(partial(_total_of, *problem, flag)) for flag in (True, False))
        yield Figure(f"{name}: value and `verify`", proved / value, "x the value", 5)


SUITES = {suite.__name__: suite for suite in (label_memory, exact_denoising, denoising_at_scale)}
