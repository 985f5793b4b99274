"""The four calls on images take the same regions, networks and values for nodes."""

import dataclasses
import math
import pickle

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
import xarray as xr
from grid_oracles import listed
from matplotlib.figure import Figure

from cutwater import (
    InputError,
    Network,
    VerificationError,
    denoise_tv,
    graph_cut,
    grid_cut,
    label_cut,
)
from cutwater.pictures.label_plot import BEYOND

PLANE = {(1, 0): 9, (0, 1): 9}
EDGES = {"from": [*"abbc"], "to": [*"bacb"], "capacity": [3, 3, 1, 1]}
VALUES = {"c": 9, "a": 0, "b": 1}
COSTS = {"c": [9, 9, 0], "a": [0, 9, 9], "b": [2, 1, 2]}
MATRIX = [[0, 3, 0], [3, 0, 1], [0, 1, 0]]
TABLES = pytest.mark.parametrize("table", [pd.DataFrame, pl.DataFrame, pa.table])


def with_nan(table, region):
    return np.where(region.T, table.T, np.nan).T


def with_mask(table, region):
    return np.ma.array(table, mask=np.broadcast_to(~region.T, table.T.shape).T)


def network_within(region, links):
    """The links between cells of the region, as a network of just those cells."""
    node = {cell: at for at, cell in enumerate(np.flatnonzero(region).tolist())}
    arcs = listed(np.zeros(region.shape), 0, links)[2]
    kept = [(node[a], node[b], price) for a, b, price in arcs if a in node and b in node]
    return Network(*(zip(*kept, strict=True) if kept else [[]] * 3))


@pytest.mark.parametrize("hidden", [with_nan, with_mask])
@pytest.mark.parametrize("share", [0, 0.15, 0.7, 1])
@pytest.mark.parametrize("offsets", [[(1,), (-2,)], [(0, 1), (-1, 1)], [(1, 0, 0), (0, 1, -1)]])
def test_a_region_is_solved_as_the_network_of_its_cells(offsets, share, hidden):
    rng, shape = np.random.default_rng(0), (9, 6, 5)[: len(offsets[0])]
    region, costs = rng.random(shape) < share, rng.integers(0, 30, (*shape, 3))
    values, weights, start = costs[..., 0], costs[..., 1] + 1, costs[..., 2] % 3
    links = {offset: rng.integers(0, 12, shape) for offset in offsets}
    net = network_within(region, links)
    links = {offset: hidden(prices, region) for offset, prices in links.items()}

    labelled = label_cut(hidden(costs, region), links, region=region, start=start - 9 * ~region)
    expected = label_cut(costs[region], net, start=start[region])
    assert labelled.labels[region].tolist() == expected.labels.tolist()
    assert (labelled.value, (labelled.labels[~region] == -1).all()) == (expected.value, True)

    smooth = denoise_tv(hidden(values, region), links, hidden(weights, region), region=region)
    expected = denoise_tv(values[region], net, weights[region])
    assert smooth.denoised[region].tolist() == expected.denoised.tolist()
    assert (smooth.value, np.isnan(smooth.denoised[~region]).all()) == (expected.value, True)

    cut = grid_cut(hidden(values, region), 15, links, region=region)
    assert cut.value == graph_cut(values[region], 15, net).value
    cut = cut.update(cost_in=hidden(weights, region))
    assert cut.value == graph_cut(weights[region], 15, net).value
    for result in (labelled, smooth, cut):
        pickle.loads(pickle.dumps(result)).verify()
        result.plot(ax=Figure().add_subplot())


@pytest.mark.parametrize("shape", [(3, 3, 3), (4, 5, 3)])
def test_a_region_of_a_colour_image_holds_for_every_channel(shape):
    rng = np.random.default_rng(1)
    image, region = rng.integers(0, 256, shape), rng.random(shape[:2]) < 0.7
    result = denoise_tv(with_mask(image, region), PLANE, region=region)
    planes = [denoise_tv(image[..., at], 9, region=region).denoised for at in range(3)]
    assert np.array_equal(result.denoised, np.dstack(planes), equal_nan=True)
    result.verify()
    for drawn in (
        result,
        denoise_tv(image[..., 0], 9, region=region),
        label_cut(image, 9, region=region),
    ):
        pixels = drawn.plot(ax=Figure().add_subplot()).images[0].get_array()
        assert np.isclose(pixels[..., :3], BEYOND).all(axis=2).tolist() == (~region).tolist()


def test_nothing_may_be_claimed_outside_a_region():
    for result, part, forgery in (
        (label_cut([[0, 9], [0, 9]], 1, region=[True, False]), "labels", [0, 0]),
        (denoise_tv([1, 1], 1, region=[True, False]), "denoised", [1.0, 1.0]),
    ):
        vars(forged := dataclasses.replace(result))[part] = np.array(forgery)
        with pytest.raises(VerificationError, match="outside the region"):
            forged.verify()


@pytest.mark.parametrize(
    "region",
    [{"a", "c"}, ["c", "a"], pl.Series(["a", "c"]), pd.Series({"b": False, "c": True, "a": True})],
)
def test_named_nodes_outside_a_region_need_no_values(region):
    cut = graph_cut({"a": 0, "c": 9}, 4, EDGES, region=region)
    assert (cut.value, cut.mask, cut.verify()) == (4, {"a"}, None)
    assert cut.force(..., True).mask == cut.update(cost_in={"a": 0, "c": 0}).mask == {"a", "c"}
    assert cut.update(links=7).value == 4
    assert not cut._scene(None, None).is_cut.any()
    labelled = label_cut({"a": [0, 9], "c": [9, 0]}, EDGES, region=region, start={"a": 1, "c": 1})
    assert (labelled.labels, labelled.verify()) == ({"a": 0, "b": -1, "c": 1}, None)
    smooth = denoise_tv({"a": 0, "b": None, "c": 9}, EDGES, region=region)
    assert smooth.denoised == pytest.approx({"a": 0, "b": math.nan, "c": 9}, nan_ok=True)
    smooth.verify()


@pytest.mark.parametrize("region", [{1, 2}, [False, True, True]])
def test_a_region_of_numbered_nodes(region):
    cut = graph_cut([math.nan, 0, 9], 4, MATRIX, region=region)
    assert (cut.value, cut.mask.tolist(), cut.verify()) == (5, [False, True, False], None)
    assert cut.update(2, links=[8, 8, 2, 8]).value == 6
    assert cut._scene(None, None).is_cut.tolist() == [False, False, True, False]


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame, scipy.sparse.csr_array])
def test_a_matrix_is_a_network(form):
    assert denoise_tv([0, 1, 9], form(MATRIX)).denoised.tolist() == [1, 1, 8]
    assert label_cut([COSTS[name] for name in "abc"], form(MATRIX)).labels.tolist() == [0, 0, 2]


@TABLES
def test_tables_give_edges_and_values_by_name(table):
    values = table({"node": [*VALUES], "level": [*VALUES.values()]})
    rows = {"patch": [*COSTS]} | dict(zip("xyz", np.array([*COSTS.values()]).T, strict=True))
    distances = pd.DataFrame(1 - np.eye(3), [*"xyz"], [*"xyz"])
    for net in (EDGES, table(EDGES)):
        for given in (values, [*VALUES.items()]):
            assert denoise_tv(given, net).denoised == {"a": 1, "b": 1, "c": 8}
            assert graph_cut(given, 4, net).mask == {"a", "b"}
            assert graph_cut(9, 4, net).update(cost_in=given).mask == {"a", "b"}
        for costs in ([*COSTS.items()], table({"node": [*COSTS], "costs": [*COSTS.values()]})):
            assert label_cut(costs, net).labels == {"a": 0, "b": 0, "c": 2}
        assert label_cut(table(rows), net, distances).labels == {"a": 0, "b": 0, "c": 2}


@TABLES
def test_a_column_of_numbered_nodes_is_no_label(table):
    costs = {"node": [2, 0, 1], "sky": [9, 0, 2], "road": [0, 9, 1]}
    assert label_cut(table(costs), MATRIX).labels.tolist() == [0, 0, 1]
    with pytest.raises(InputError, match="first column"):
        label_cut(table(dict(reversed(costs.items()))), MATRIX)


@pytest.mark.parametrize("dims", [("label", "y", "x"), ("y", "label", "x"), ("y", "x", "label")])
def test_an_xarray_must_name_its_dim_of_labels(dims):
    table = np.random.default_rng(2).integers(0, 30, (4, 4, 4))
    costs = xr.DataArray(table, dims=("y", "x", "label")).transpose(*dims)
    assert (label_cut(costs, 5, label_dim="label").labels == label_cut(table, 5).labels).all()
    for dim in (None, "class"):
        with pytest.raises(InputError, match="label_dim="):
            label_cut(costs, 5, label_dim=dim)
    with pytest.raises(InputError, match="same dims"):
        label_cut(costs, 5, label_dim="label", region=costs.isel(label=0).T > 9)


@pytest.mark.parametrize("shape", [(2, 2, 3), (2, 2, 4), (2, 2, 2, 3)])
def test_one_number_does_not_blend_colours(shape):
    image = np.zeros(shape) + 200 * (np.arange(shape[-1]) == 0)
    with pytest.raises(InputError, match="colours or slices") as caught:
        denoise_tv(image, 25)
    for axes in (len(shape) - 1, len(shape)):
        offsets = [tuple(step) for step in np.eye(axes, dtype=int).tolist()]
        assert f"links={{{offsets[0]}: link" in str(caught.value)
        result = denoise_tv(image, dict.fromkeys(offsets, 25))
        assert (result.denoised == image).all() == (axes < len(shape))


MASKED = np.ma.array([1, 7, 3], mask=[False, True, False])


def test_a_masked_value_may_be_a_gap():
    assert denoise_tv(MASKED, 9, ~MASKED.mask).denoised.tolist() == [2, 2, 2]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: denoise_tv(MASKED, 1), "weights=~values.mask.*region=~values.mask"),
        (lambda: denoise_tv(MASKED, 1, region=[True, True, False]), "masked entries"),
        (lambda: grid_cut(MASKED, 0, 1), "masked entries.*region="),
        (lambda: grid_cut([1, 2, 3], 0, {1: MASKED}), "masked entries"),
        (lambda: grid_cut([1, 2, 3], 0, 1).update(cost_in=MASKED), "masked entries"),
        (lambda: grid_cut(MASKED, 0, 1, region=MASKED > 2), r"region.filled\(False\)"),
        (lambda: label_cut(MASKED[:, None], 1), "masked entries.*region="),
        (lambda: label_cut(np.ones((5, 3)), 1 - np.eye(3)), "matrix for 3 nodes"),
        (lambda: label_cut(np.ones((5, 3)), 1, label_dim=0), "for an xarray"),
        (lambda: label_cut(pl.DataFrame({"id": [0, 1, 2], "sky": 1}), MATRIX), "head it 'node'"),
        (lambda: denoise_tv(np.ones((3, 3)), np.array(MATRIX)), "mapping from offsets"),
        (lambda: denoise_tv(np.ones((2, 2)), 1, region=np.ones((3, 2), bool)), "region has shape"),
        (lambda: graph_cut(0, 1, MATRIX, region=[0, 1, 1]), r"region != 0.*set\(region\)"),
        (lambda: graph_cut(0, 1, EDGES, region={"d"}), "'d' is not a node"),
        (lambda: graph_cut({"a": 0}, 1, EDGES, region={"a", "c"}), "no entry for node 'c'"),
        (lambda: graph_cut(0, 1, EDGES).update(cost_in=COSTS), "a list for each node"),
        (lambda: graph_cut([0, 1], 1, nx.Graph([(0, 5, {"capacity": 1})])), "have names"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
