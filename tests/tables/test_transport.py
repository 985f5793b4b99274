"""``transport`` against NetworkX's exact simplex, on every kind of number, shape and container."""

import math
import pickle
from decimal import Decimal
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from oracles import COST_KINDS, exact_array, random_costs
from scipy import sparse
from scipy.spatial.distance import cdist

from cutwater import InfeasibleError, InputError, Network, min_cost_flow, transport

INF = math.inf


def by_networkx(costs, supplies, demands):
    """The most that can be shipped, and its least cost."""
    costs, masses = exact_array(costs).ravel(), [*exact_array(supplies), *exact_array(demands)]
    unit = math.lcm(*(cost.denominator for cost in costs if cost != INF))
    scale, height = math.lcm(*(mass.denominator for mass in masses)), len(supplies)
    graph = nx.DiGraph()
    graph.add_nodes_from("st")
    for node, mass in enumerate(masses):
        graph.add_edge(*(("s", node) if node < height else (node, "t")), capacity=int(mass * scale))
    for place, cost in enumerate(costs):
        if cost != INF:
            row, col = divmod(place, len(demands))
            graph.add_edge(
                row, height + col, weight=int(cost * unit), capacity=int(sum(masses) * scale)
            )
    flows = nx.max_flow_min_cost(graph, "s", "t")
    return Fraction(sum(flows["s"].values()), scale), Fraction(
        nx.cost_of_flow(graph, flows), scale * unit
    )


@pytest.mark.parametrize("kind", COST_KINDS)
def test_small_tables_against_networkx(kind):
    rng = np.random.default_rng(len(kind))
    for _ in range(50):
        height, width = rng.integers(0, 6, 2)
        costs = random_costs(rng, kind, (height, width), rng.choice([0, 0.2, 0.6]), INF)
        other = rng.choice(["small", "small", *COST_KINDS])
        supplies, demands = (abs(random_costs(rng, other, (count,))) for count in (height, width))
        given = costs
        if costs.dtype == float and rng.random() < 0.4:
            given = sparse.csr_array((costs[costs < INF], np.nonzero(costs < INF)), costs.shape)
        shipped, cost = by_networkx(costs, supplies, demands)
        best = transport(given, supplies, demands, partial=True)
        assert best.cost == (float(cost) if isinstance(best.cost, float) else cost)
        best.verify()
        if other == "small" and width:
            demands = rng.multinomial(supplies.sum(), np.full(width, 1 / width))
            shipped, cost = by_networkx(costs, supplies, demands)
            if shipped == supplies.sum():
                best = transport(given, supplies, demands)
                assert best.cost == (float(cost) if isinstance(best.cost, float) else cost)
                best.verify()
                continue
            with pytest.raises(InfeasibleError) as caught:
                transport(given, supplies, demands)
            rows = sorted(caught.value.nodes)
            room = demands[(costs[rows] != INF).any(axis=0)].sum()
            assert supplies[rows].sum() - room == caught.value.shortfall == supplies.sum() - shipped


@pytest.mark.parametrize("metric", ["euclidean", "sqeuclidean", "cityblock"])
@pytest.mark.parametrize("spread", [0, 1, 700])
def test_images_against_the_general_engine(metric, spread):
    """These are large enough for a coarser table, and tie enough for later stages."""
    rng, spots = np.random.default_rng(spread), np.indices((13, 13)).reshape(2, -1).T / 13
    costs, masses = cdist(spots, spots + 0.1, metric), np.exp(-spread * rng.random((2, 169)))
    supplies, demands = masses / masses.sum(axis=1, keepdims=True)
    best = transport(costs, supplies, demands)
    best.verify()
    assert np.allclose(
        [best.flows.sum(axis=1), best.flows.sum(axis=0)], [supplies, demands], 1e-12, 0
    )
    rows, cols = np.indices(costs.shape).reshape(2, -1)
    whole = np.rint(np.append(supplies, -demands) * 2**40).astype(int)
    whole[whole.argmax()] -= whole.sum()
    general = min_cost_flow(Network(rows, 169 + cols, INF, costs=costs.ravel()), whole)
    assert best.cost == pytest.approx(general.cost / 2**40)
    transport(np.where(costs < 0.3, costs, INF), supplies, demands, partial=True).verify()


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_shares_of_a_rounded_total_are_balanced(dtype):
    rng = np.random.default_rng(1)
    for _ in range(60):
        supplies, demands = (rng.random(count).astype(dtype) for count in (40, 3))
        total = sum(supplies) if dtype == "f8" else supplies.sum()
        best = transport(rng.random((40, 3)), supplies / total, demands / demands.sum())
        assert not best.unused.any()
        assert not best.unmet.any()
    best.verify()


def test_a_plan_that_fits_the_decimals_that_were_typed():
    costs = [[1, INF], [1, INF], [INF, 1], [INF, 1]]
    best = transport(costs, [1.1, 2.2, 0.1, 0.7], [3.3, 0.8])
    assert best.flows == pytest.approx(np.array([[1.1, 0], [2.2, 0], [0, 0.1], [0, 0.7]]))
    best.verify()
    with pytest.raises(InfeasibleError, match=r"rows 0, 1 must ship 3\.3"):
        transport(costs, [1.1, 2.2, 0.1, 0.7], [3.2999, 0.8001])


FRAME = pd.DataFrame([[1, 4], [3, 2]], ["mill", "mine"], ["east", "west"])


def test_flows_come_in_the_container_of_the_costs():
    wanted, supplies = [[5, 0], [2, 3]], {"mine": 5, "mill": 5}
    best = pickle.loads(pickle.dumps(transport(FRAME, supplies, pd.Series({"west": 3, "east": 7}))))
    assert best.flows.equals(pd.DataFrame(wanted, FRAME.index, FRAME.columns))
    assert best.prices == ({"mill": -2, "mine": 0}, {"east": 3, "west": 2})
    results = [best, transport(xr.DataArray(FRAME), 5, [7, 3])]
    assert results[1].flows.equals(xr.DataArray(best.flows))
    for container in (sparse.csr_array, sparse.coo_matrix, sparse.lil_array):
        results.append(transport(container(FRAME.to_numpy()), 5, [7, 3]))
        assert (type(results[-1].flows), results[-1].flows.toarray().tolist()) == (
            container,
            wanted,
        )
    results.append(transport(sparse.csr_array([[2]]), Fraction(1, 3), Fraction(1, 3)))
    assert results[-1].flows == {(0, 0): Fraction(1, 3)}
    for result in results:
        result.verify()


def test_kinds_of_numbers():
    best = transport([[Decimal("0.1"), Decimal("0.25")]], 3, [1, 2])
    assert (best.cost, best.flows.dtype, best.prices[1][1]) == (
        Decimal("0.6"),
        np.int64,
        Decimal("0.25"),
    )


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        (
            (FRAME, 5, 4),
            InfeasibleError,
            "add up to 10 and the demands to 8, .* by 2.*partial=True",
        ),
        ((FRAME, 0.5, [0.5, 0.5000001]), InfeasibleError, "partial=True"),
        ((FRAME, [5, -1], 2), InputError, "supply of row 'mine' is negative"),
        ((FRAME, 5, [INF, 1]), InputError, "demand of column 'east' is infinite"),
        ((FRAME, [5, math.nan], 1), InputError, "supply of row 'mine' is NaN"),
        ((FRAME, pd.Series([5, 5]), 5), InputError, "key 0 is not a row.*to_numpy"),
        ((FRAME.where(FRAME < 4), 5, 5), InputError, r"\('mill', 'west'\) is NaN"),
        (([[1, 2]], [1, 1], [1, 1]), InputError, "must hold 1 numbers"),
    ],
)
def test_bad_input(arguments, error, message):
    with pytest.raises(error, match=message):
        transport(*arguments)


@pytest.mark.parametrize("dearest", [1e18, 1e300])
def test_a_near_tie_of_the_first_column_with_staying_empty(dearest):
    best = transport([[3 / 7, -1 / 7], [dearest, -1 / 7]], [1, 0], [0, 3], partial=True)
    assert best.flows.tolist() == [[0, 1], [0, 0]]
    best.verify()


@pytest.mark.parametrize("size", [5e-324, 1e-170, 1e170, 1e308])
def test_costs_beyond_the_range_of_floats(size):
    best = transport([[size, -size], [size, size]], [size, size], [size, size])
    assert (best.cost, best.flows.tolist()) == (0, [[0, size], [size, 0]])
    best = transport([[size]], [size], [size])
    assert best.cost == (Fraction(size) ** 2 if size > 1 else 0)
    best.verify()
