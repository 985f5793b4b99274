"""Assignments with minimums, or with several columns for each row."""

from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

import cutwater
from benchmarks.peers import solved_by_ortools, whole_costs
from benchmarks.tables import _patches, _race
from benchmarks.tall_tables import colours


def _reviewers(rng, papers, people):
    """A paper and a reviewer suit each other as far as they share topics."""
    topics = rng.dirichlet([0.2] * 20, papers + people)
    return -topics[:papers] @ topics[papers:].T


def _ortools(costs, per_row, least, most):
    (height, width), (rows, cols) = costs.shape, np.indices(costs.shape, np.int32).reshape(2, -1)
    supplies = [per_row] * height + [-least] * width
    solver, arcs = solved_by_ortools(
        np.append(rows, height + np.arange(width)),
        np.append(height + cols, np.full(width, height + width)),
        np.append(np.ones(costs.size, int), np.full(width, most - least)),
        np.append(whole_costs(costs), np.zeros(width, int)),
        [*supplies, -sum(supplies)],
    )
    return solver.flows(arcs[: costs.size])


def _peers(costs, *bounds):
    return {"OR-Tools": (partial(_ortools, costs, *bounds), costs.ravel().__matmul__)}


def _cost(costs, per_row, least, most):
    return cutwater.assign(costs, per_row=per_row, min_quotas=least, quotas=most).cost


def loads(seed):
    rng = np.random.default_rng(seed)
    cases, controls = (_patches(rng, "astronaut", count, 2) for count in (500, 4000))
    for name, costs, *bounds in (
        ("reviewers", _reviewers(rng, 300, 200), 3, 2, 6),
        ("reviewers", _reviewers(rng, 2000, 1000), 3, 4, 7),
        ("bids from 0 to 3", rng.integers(0, 4, (1000, 500)), 3, 5, 7),
        ("bounded clusters", colours(rng, 5000, 10), 1, 400, 600),
        ("bounded clusters", colours(rng, 30_000, 20), 1, 1200, 1800),
        ("four controls for each case", cdist(cases, controls), 4, 0, 1),
    ):
        title = f"{name}, {costs.shape[0]}x{costs.shape[1]}"
        yield _race(title, partial(_cost, costs, *bounds), partial(_peers, costs, *bounds))
