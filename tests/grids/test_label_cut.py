import dataclasses
import itertools
import math
import pickle
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from grid_oracles import listed
from matplotlib.figure import Figure
from samples import NUMBERS

from cutwater import InputError, Network, VerificationError, grid_cut, label_cut


def metric(rng, sort, count):
    """Points on a line, with their distances cut off. The numbers are exact."""
    points = [Fraction(point) for point in NUMBERS[sort](rng, count + 1).tolist()]
    return [[min(abs(a - b), points[-1]) for a in points[:-1]] for b in points[:-1]]


@pytest.mark.parametrize("as_network", [False, True])
@pytest.mark.parametrize("sort", [*NUMBERS, "mixed"])
def test_no_expansion_improves_the_labels_by_brute_force(sort, as_network):
    rng, count = np.random.default_rng(len(sort)), 3
    for shape in [(1,), (6,), (2, 3), (3, 2)] * 2:
        sorts = rng.choice(list(NUMBERS) if sort == "mixed" else [sort], 3).tolist()
        cells, table = (
            math.prod(shape),
            metric(rng, sorts[0], count) if rng.random() < 0.6 else None,
        )
        costs = NUMBERS[sorts[1]](rng, cells * count).reshape(cells, count)
        if rng.random() < 0.4:
            costs = costs if costs.dtype == float else costs.astype(object)
            costs[np.arange(cells), rng.integers(0, count, cells)] = math.inf
        offsets = [(1,), (2,)] if len(shape) == 1 else [(0, 1), (1, 0), (1, -1)]
        links = {o: NUMBERS[sorts[2]](rng, cells).reshape(shape) for o in offsets[: cells - 1]}
        arcs = listed(np.zeros(shape), 0, links)[2]
        own = [[c if c == math.inf else Fraction(c) for c in row] for row in costs.tolist()]

        def value(labels, arcs=arcs, own=own, table=table):
            paid = [row[label] for row, label in zip(own, labels, strict=True)]
            for one, other, link in arcs[::2]:
                a, b = labels[one], labels[other]
                paid.append(link * (table[a][b] if table else a != b))
            return math.inf if math.inf in paid else sum(paid)

        if as_network:
            result = label_cut(
                costs, Network(*(zip(*arcs, strict=True) if arcs else [[]] * 3)), table
            )
        else:
            result = label_cut(costs.reshape(*shape, count), links, table)
        labels = result.labels.ravel().tolist()
        least = value(labels)
        assert result.value == (float(least) if isinstance(result.value, float) else least)
        for alpha in range(count):
            assert min(map(value, itertools.product(*({own, alpha} for own in labels)))) == least
        pickle.loads(pickle.dumps(result)).verify()


@pytest.mark.parametrize("unit", [1, 0.1])
def test_two_labels_give_the_best_cut(unit):
    costs = np.random.default_rng(0).integers(0, 9, (60, 70, 2)) * unit
    result = label_cut(costs, 2 * unit)
    assert result.value == grid_cut(*np.moveaxis(costs, -1, 0), 2 * unit).value


@pytest.mark.parametrize("offsets", [2, 4])
@pytest.mark.parametrize("unit", [1, 0.1])
def test_an_image_with_many_ties_is_proved(unit, offsets):
    rng, steps, seen = np.random.default_rng(1), np.arange(7), []
    costs = abs(np.indices((40, 50))[1, ..., None] // 8 + rng.integers(-2, 3, (40, 50, 1)) - steps)
    links = dict.fromkeys([(0, 1), (1, 0), (1, 1), (1, -1)][:offsets], 1)
    distances = np.minimum(abs(steps - steps[:, None]), 3) * unit
    result = label_cut(costs * unit, links, distances, start=0, callback=lambda *a: seen.append(a))
    result.verify()
    assert (seen[8][:2], [changed for *_, changed in seen[-7:]]) == ((1, 1), [0] * 7)
    again = label_cut(costs * unit, links, distances, start=result.labels)
    assert (again.labels == result.labels).all()


def test_a_gain_far_below_the_unit_is_taken():
    costs = [[1.0, 1 - 2**-53], [5.0, 5.0]]
    assert label_cut(costs, 1e9, start=0).labels.tolist() == [1, 1]


def test_named_nodes_take_costs_by_name():
    graph = nx.Graph([("b", "a", {"capacity": 2}), ("b", "c", {"capacity": 1})])
    costs = {"c": [9, 9, 0], "a": [0, 9, 9], "b": [2, 1, 2]}
    for given in (costs, pd.DataFrame(costs).T):
        result = label_cut(given, graph, start=dict.fromkeys("abc", 1))
        assert (result.labels, result.value, result.verify()) == ({"a": 0, "b": 0, "c": 2}, 3, None)
    ax = result.plot(ax=Figure().add_subplot(), pos={"a": (0, 0), "b": (1, 0), "c": (2, 1)})
    assert len(np.unique(ax.collections[0].get_facecolors(), axis=0)) == 2


@pytest.mark.parametrize("shape", [(5, 3), (4, 5, 12), (2, 4, 5, 3)])
def test_a_grid_is_drawn_with_a_colour_for_each_label(shape):
    result = label_cut(np.random.default_rng(0).random(shape), 0)
    pixels = result.plot(ax=Figure().add_subplot()).images[0].get_array()
    assert len(np.unique(pixels.reshape(-1, 4), axis=0)) == len(np.unique(result.labels))


@pytest.mark.parametrize("labels", [[0, 0], [1, 0], [0, 2], [0, 3], [0], [0.0, 1.0]])
def test_no_other_labels_are_proved(labels):
    forged = dataclasses.replace(label_cut([[0, 9, 5], [9, 0, math.inf]], 2))
    vars(forged).update(labels=np.array(labels), value=9)
    with pytest.raises(VerificationError):
        forged.verify()


ONES = np.ones((2, 3))


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (([1, 2], 1), {}, "runs over the labels"),
        (([[1, math.nan]], 1), {}, r"label 1 at \(0,\) is NaN"),
        (([[math.inf] * 2], 1), {}, "every label costs infinity"),
        ((ONES, math.inf), {}, "finite"),
        (([[-math.inf, 0]], 1), {}, "minus sign"),
        ((ONES, {1: (1, 2)}), {}, "not a pair"),
        ((ONES, Network([0], [1], [1])), {}, "directed=False"),
        ((ONES, Network([0, 2], [2, 0], 1)), {}, "are 3 nodes"),
        ((ONES, 1, np.ones((3, 3))), {}, "must be 0"),
        ((ONES, 1, np.tri(3, k=-1)), {}, "both ways"),
        ((ONES, 1, [[0, 1, 4], [1, 0, 1], [4, 1, 0]]), {}, "0 and 2 are 4 apart.* of label 1"),
        ((ONES, 1, [[0, 1], [1, 0]]), {}, "3 labels"),
        ((ONES, 1), {"start": [0, 3]}, "from 0 to 2"),
        (([[0, math.inf]], 1), {"start": 1}, "whose cost is finite"),
        ((np.ones((2, 2000)), 1), {}, "too many labels"),
    ],
)
def test_bad_input(arguments, options, message):
    with pytest.raises(InputError, match=message):
        label_cut(*arguments, **options)


def test_labelled_tables_must_agree():
    costs = pd.DataFrame([[9, 9, 0], [0, 9, 9]], list("ab"), list("xyz"))
    table = pd.DataFrame([[0, 1, 2], [1, 0, 1], [2, 1, 0]], list("xyz"), list("xyz"))
    assert label_cut(costs, 1, table).value == 2
    backward = pd.Series([1, 0], list("ba"))
    for arguments in (
        {"links": 1, "distances": table.loc[list("xzy"), list("xzy")]},
        {"links": 1, "start": backward},
        {"links": {1: backward}},
    ):
        with pytest.raises(InputError, match="different indexes"):
            label_cut(costs, **arguments)


@pytest.mark.parametrize("dtype", [np.uint8, np.float16, np.float32, np.longdouble, np.uint64])
def test_every_type_of_number_gives_the_same_labels(dtype):
    costs = np.random.default_rng(2).integers(0, 250, (9, 8, 4))
    result = label_cut(table := costs.astype(dtype), 60)
    table[:] = 0
    assert (result.labels == label_cut(costs, 60).labels).all()
    result.verify()


def test_only_two_labels_are_said_to_be_the_least():
    assert repr(label_cut([[0, 1]], 1)).endswith("2 labels on a grid of 1: value 0, the least>")
    assert "perhaps not the least" in repr(label_cut([[0, 1, 2]], 1))
