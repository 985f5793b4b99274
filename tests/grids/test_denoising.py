import dataclasses
import itertools
import math
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from grid_oracles import listed, random_grid
from matplotlib.figure import Figure
from samples import NUMBERS

from cutwater import InputError, Network, VerificationError, contrast_links, denoise_tv
from cutwater.engine.cuts import grouped_levels as levels_module
from cutwater.engine.cuts.levels import Terraced
from cutwater.kernels.support.steps import steps_so_far


def by_brute_force(values, weights, arcs):
    """Peel off the highest level, which is the greatest mean that any set can keep."""
    levels = {}
    while rest := [node for node in range(len(values)) if node not in levels]:
        best = []
        for size in range(1, len(rest) + 1):
            for some in itertools.combinations(rest, size):
                paid = [c for a, b, c in arcs if a in some and b in rest and b not in some]
                if math.inf not in paid:
                    mass = sum(weights[node] * values[node] for node in some) - sum(paid)
                    mass += sum(c for a, b, c in arcs if a in levels and b in some)
                    best.append((mass / sum(weights[node] for node in some), size, some))
        levels |= dict.fromkeys(max(best)[2], max(best)[0])
    return [levels[node] for node in range(len(values))]


@pytest.mark.parametrize("as_network", [False, True])
@pytest.mark.parametrize("sort", [*NUMBERS, "mixed"])
def test_agrees_with_brute_force(sort, as_network):
    rng, sorts = np.random.default_rng(len(sort)), list(NUMBERS) if sort == "mixed" else [sort]
    for shape in [(1,), (6,), (2, 3), (3, 2), (2, 1, 3)] * 2:
        size, links = math.prod(shape), random_grid(rng, sorts, shape)[2]
        values, weights = (NUMBERS[rng.choice(sorts)](rng, size) for _ in range(2))
        values = np.where(rng.random(size) < 0.3, -values, values)
        weights = np.where(weights > 0, weights, 1) if rng.random() < 0.5 else np.ones(size, int)
        arcs = listed(np.zeros(shape), 0, links)[2]
        exact = [[*map(Fraction, part.tolist())] for part in (values, weights)]
        if max(map(abs, exact[0])) > 2**1024 - 2**971:
            continue
        if as_network:
            net = Network(*(zip(*arcs, strict=True) if arcs else [[]] * 3))
            result = denoise_tv(values, net, weights)
        else:
            result = denoise_tv(values.reshape(shape), links, weights.reshape(shape))
        levels = by_brute_force(*exact, arcs)
        assert result.denoised.ravel().tolist() == [*map(float, levels)]
        least = sum(w * (x - v) ** 2 / 2 for v, w, x in zip(*exact, levels, strict=True))
        least += sum(c * (levels[a] - levels[b]) for a, b, c in arcs if levels[a] > levels[b])
        assert abs(Fraction(result.value) - least) <= least / 2**52 + Fraction(1, 2**1074)
        pickle.loads(pickle.dumps(result)).verify()


@pytest.mark.parametrize("link", [0, 1, 2.5, 40, 1e300])
@pytest.mark.parametrize("unit", [1, 0.1, 2.0**-1070])
def test_images_with_many_ties_are_proved(unit, link):
    rng = np.random.default_rng(0)
    image = (rng.integers(0, 6, (30, 40)) + 9 * (np.arange(40) > 17)) * unit
    result = denoise_tv(image, link * unit)
    result.verify()
    assert link or (result.denoised == image).all()
    denoise_tv(image, link * unit, rng.integers(1, 4, image.shape) / 3).verify()


def test_steps_far_below_the_unit_are_found():
    values = np.array([0, 2.0**-70, 3 * 2.0**-70, 1])
    result = denoise_tv(values, {1: [2.0**-72, 2.0**-72, 0]})
    assert (result.denoised * 2.0**72).tolist() == [1, 4, 11, 2.0**72]


def test_isotonic_regression_agrees_with_scipy():
    pytest.importorskip("scipy", "1.12")
    from scipy.optimize import isotonic_regression

    rng = np.random.default_rng(1)
    values, weights = rng.normal(np.arange(2000) / 300), rng.random(2000) + 0.1
    result = denoise_tv(values, {1: (math.inf, 0)}, weights)
    assert np.allclose(result.denoised, isotonic_regression(values, weights=weights).x)


def test_named_nodes():
    graph = nx.Graph([("b", "a", {"capacity": 2})])
    result = denoise_tv({"a": 0, "b": 9}, graph, {"b": 2, "a": 1})
    assert (result.denoised, result.verify()) == ({"a": 2, "b": 8}, None)
    assert result.plot(Figure().add_subplot(), pos={"a": (0, 0), "b": (1, 1)}).collections


@pytest.mark.parametrize("shape", [(0,), (5,), (4, 5), (2, 4, 5)])
def test_any_grid_is_drawn(shape):
    result = denoise_tv(np.random.default_rng(0).random(shape), 0.1)
    ax = result.plot(Figure().add_subplot())
    assert (len(ax.images), result.verify()) == (len(shape) > 1, None)


@pytest.mark.parametrize("overs", [[1, 8], [7, 2], [3, 6], [4, 4], [2, 8]])
def test_no_other_levels_are_proved(overs):
    result = denoise_tv([0, 9], 2)
    levels = result._levels._replace(overs=np.array(overs, object), unders=np.ones(2, object))
    floats, flow = levels.nearest_floats(), result._solved.flow
    for forged in (
        dataclasses.replace(result, _solved=Terraced(levels, floats, flow)),
        dataclasses.replace(result, _solved=result._solved._replace(floats=floats)),
    ):
        with pytest.raises(VerificationError):
            forged.verify()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((3, 1), "must be an array"),
        (([1, math.nan], 1), r"values at \(1,\) is NaN.*weight of 0.*region="),
        (([1, math.inf], 1), "is infinite"),
        (([10**400], 1), "within their range"),
        (([1, 2], -1), "negative"),
        (([1, 2], 1, [1, -1]), "0 or more"),
        (([1, 2], 1, [1, 2, 3]), r"has shape \(3,\)"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(InputError, match=message):
        denoise_tv(*arguments)


def test_offsets_that_are_one_axis_short_keep_the_channels_apart():
    image = np.random.default_rng(0).integers(0, 256, (6, 7, 3))
    result = denoise_tv(image, links := contrast_links(image, strength=30))
    for channel in range(3):
        assert (
            result.denoised[..., channel] == denoise_tv(image[..., channel], links).denoised
        ).all()
    pixels = result.plot(Figure().add_subplot()).images[0].get_array()
    assert np.allclose(pixels * 255, result.denoised, atol=0.01)


def test_what_could_be_misread_is_refused():
    table = pd.DataFrame({"temperature": [20, 22], "pressure": [1000, 1000]})
    assert denoise_tv(table, {1: 5}).denoised.tolist() == [[21, 1000]] * 2
    for values, links, message in (
        (table, 5, "several series"),
        (table["pressure"], {1: pd.Series([1, 2], [1, 0])}, "different indexes"),
        ([0, 1, 9], nx.path_graph(3), "give each edge a capacity"),
    ):
        with pytest.raises(InputError, match=message):
            denoise_tv(values, links)


@pytest.mark.parametrize("links", [10, 40, {(0, 1): (math.inf, 3), (1, 0): (20, 50)}])
def test_wrong_guesses_of_slopes_are_mended(links, monkeypatch):
    """With two passes of smoothing, most guesses are wrong."""
    image = np.random.default_rng(3).normal(np.arange(60), 15, (50, 60))
    expected = denoise_tv(image, links).denoised
    monkeypatch.setattr("cutwater.engine.cuts.head_start._PASSES", 1)
    monkeypatch.setattr("cutwater.engine.cuts.head_start._FACTORS", [1.9])
    result = denoise_tv(image, links)
    result.verify()
    assert (result.denoised == expected).all()


def test_a_bright_outlier_leaves_few_links_of_a_gentle_slope_in_doubt(monkeypatch):
    """The outlier makes the unit coarse, so the whole image's rounding error exceeds most rooms."""
    sizes, settle = [], levels_module._settled
    monkeypatch.setattr(
        levels_module,
        "_settled",
        lambda found: sizes.append(len(found.prices.values)) or settle(found),
    )
    rng = np.random.default_rng(0)
    image = rng.normal(np.add.outer(np.arange(120), np.arange(120)) / 20, 0.3)
    image[-1, -1] = 2**19
    denoise_tv(image, 2).verify()
    assert sum(sizes) < image.size / 10


@pytest.mark.parametrize("shape", [(150, 150), (150, 151), (75, 75, 3)])
def test_a_smooth_image_takes_few_steps(shape):
    rng = np.random.default_rng(0)
    image = rng.normal(np.indices(shape)[0] / 30, 0.4)
    before = steps_so_far()
    result = denoise_tv(image, {(1, 0): 5, (0, 1): 5})
    assert steps_so_far() - before < 150 * image.size
    result.verify()
    assert pickle.loads(pickle.dumps(result)).verify() is None
