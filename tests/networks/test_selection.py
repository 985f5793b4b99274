"""Matchings, independent sets and closures."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from oracles import exact, subsets
from scipy import io, sparse
from scipy.sparse.csgraph import maximum_bipartite_matching

from cutwater import (
    InputError,
    UnboundedError,
    max_closure,
    max_flow,
    max_independent_set,
    max_matching,
)

pytestmark = pytest.mark.usefixtures("full_policy")

WEIGHTS = {
    "ties": lambda rng: rng.randint(-2, 2),
    "forbidden": lambda rng: rng.choice([-math.inf, -1, 1, 2, 3]),
    "huge": lambda rng: rng.randint(-2, 2) * 2**63 + rng.randint(0, 1),
    "floats": lambda rng: rng.choice([1e-200, 1, 1, 1e9]) * rng.uniform(-1, 1),
    "unrelated fractions": lambda rng: Fraction(
        rng.randint(-(10**60), 10**60), rng.randint(1, 10**60)
    ),
    "tied floats": lambda rng: rng.choice([-0.1, 0.1, 0.0, 5e-324, -1e-300, 1e-300, 1e300, -1e300]),
    "fractions": lambda rng: Fraction(rng.randint(-9, 9), rng.randint(1, 9)),
}


def assert_value(result, truth):
    assert result.value == (float(truth) if isinstance(result.value, float) else truth)
    result.verify()


@pytest.mark.parametrize("kind", WEIGHTS)
def test_closure_agrees_with_brute_force(kind):
    rng = random.Random(kind)
    for _ in range(150):
        nodes = rng.randint(1, 7)
        weights = [WEIGHTS[kind](rng) for _ in range(nodes)]
        tails, heads = ([rng.randrange(nodes) for _ in range(nodes + 1)] for _ in range(2))
        closed = [
            chosen
            for chosen in subsets(node for node in range(nodes) if weights[node] > -math.inf)
            if all(
                head in chosen for tail, head in zip(tails, heads, strict=True) if tail in chosen
            )
        ]
        smallest_best = max(closed, key=lambda chosen: sum(exact(weights[node]) for node in chosen))
        best = max_closure(weights, tails, heads)
        assert set(np.flatnonzero(best.members)) == smallest_best
        assert_value(best, sum(exact(weights[node]) for node in smallest_best))


@pytest.mark.parametrize("kind", WEIGHTS)
def test_independent_set_agrees_with_brute_force(kind):
    rng = random.Random(kind)
    for _ in range(150):
        left, right = (
            [WEIGHTS[name](rng) for _ in range(rng.randint(1, 5))] for name in (kind, "ties")
        )
        edges = np.array([[rng.random() < 0.4 for _ in right] for _ in left])
        truth = max(
            sum(exact(max(left[row], 0)) for row in rows)
            + sum(
                max(weight, 0)
                for col, weight in enumerate(right)
                if not edges[list(rows), col].any()
            )
            for rows in subsets(range(len(left)))
        )
        best = max_independent_set(edges, left, right)
        assert not edges[best.left][:, best.right].any()
        assert_value(best, truth)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dense"])
def test_matching_agrees_with_scipy(layout):
    rng = np.random.default_rng(4)
    for _ in range(60):
        shape = rng.integers(1, rng.choice([6, 200]), 2)
        edges = rng.random(shape) < rng.uniform(0.3, 5) / shape.max()
        given = edges if layout == "dense" else sparse.csr_array(edges).asformat(layout)
        best = max_matching(given)
        assert best.size == (maximum_bipartite_matching(sparse.csr_array(edges)) >= 0).sum()
        assert edges[tuple(best.pairs.T)].all()
        assert not edges[~best.left_cover][:, ~best.right_cover].any()
        best.verify()
        assert_value(max_independent_set(given), shape.sum() - best.size)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (2, 2)])
def test_no_edges(shape):
    best = max_matching(np.zeros(shape))
    assert (best.size, best.pairs.shape) == (0, (0, 2))
    best.verify()
    assert_value(max_independent_set(np.zeros(shape)), sum(shape))
    assert_value(max_closure([], [], []), 0)


def test_entries_may_repeat():
    repeated = sparse.csr_array((np.ones(52), [0, 1] + [0] * 50, [0, 2, 52]), shape=(2, 2))
    assert max_matching(repeated).pairs.tolist() == [[0, 1], [1, 0]]


def test_a_zigzag_chain():
    rows = np.arange(100_000)
    chain = sparse.coo_array((np.ones(199_999), (np.r_[rows[:-1], rows], np.r_[rows[1:], rows])))
    assert max_matching(chain).size == 100_000


def test_matrices_as_networks():
    table = [[0, 2**60 + 1, 0.5], [0, 0, math.inf], [0, 0, 0]]
    assert max_flow(table, 0, 2).cut.arcs.tolist() == [0, 1]
    repeated = sparse.coo_array((np.full(3, 200, np.uint8), ([0, 0, 0], [1, 1, 1])), shape=(2, 2))
    assert max_flow(repeated, 0, 1).flows.tolist() == [200, 200, 200]
    for bad, message in (
        ([[0, 1]], "square"),
        ([[0, math.nan], [0, 0]], r"\(0, 1\) is NaN"),
        ([[0, -1], [0, 0]], "from 0 to 1"),
    ):
        with pytest.raises(InputError, match=message):
            max_flow(bad, 0, 1)


@pytest.mark.parametrize(
    ("field", "value"), [("indices", 99), ("indices", -1), ("indptr", 10**9), ("indptr", -5)]
)
def test_a_damaged_sparse_matrix_is_refused(field, value):
    matrix = sparse.csr_array(np.eye(3))
    getattr(matrix, field)[1] = value
    with pytest.raises(InputError):
        max_matching(matrix)


def test_bad_weights():
    with pytest.raises(UnboundedError):
        max_closure([1, math.inf], [], [])
    with pytest.raises(InputError, match="head of arc 0 is 2"):
        max_closure([1, 2], [0], [2])
    with pytest.raises(InputError, match="left_weights must hold 1 numbers"):
        max_independent_set([[1]], [1, 2])


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("random_weighted_bipartite2", 298),
        ("test_FW_2500", 2009),
        ("LFAT5_hypersparse", 14),
        ("lp_afiro_structure", 27),
        ("sources_7", 1),
    ],
)
@pytest.mark.filterwarnings("ignore:.*spmatrix:DeprecationWarning")
def test_public_matchings(data, name, size):
    best = max_matching(io.mmread(data / "matching" / f"{name}.mtx"))
    assert best.size == size
    best.verify()


def test_the_public_pit(data):
    blocks = np.arange(3000).reshape(40, 75)
    pairs = [
        (blocks[:-1], blocks[1:]),
        (blocks[:-1, 1:], blocks[1:, :-1]),
        (blocks[:-1, :-1], blocks[1:, 1:]),
    ]
    tails, heads = (np.concatenate([pair[end].ravel() for pair in pairs]) for end in (0, 1))
    pit = max_closure(np.loadtxt(data / "closure" / "sim2d76.dat", int), tails, heads)
    assert pit.members.sum() == 945
    assert_value(pit, 295932)
