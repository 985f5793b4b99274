"""Hands denoised levels to their checker, with the flows that it needs."""

from __future__ import annotations

import numpy as np

from cutwater.arithmetic.numbers import Claimed
from cutwater.certificates import Levels, RoughFlow
from cutwater.engine.cuts.grouped_levels import Denoising, listed
from cutwater.engine.flow.arc_list import ArcList
from cutwater.engine.solution import min_cut
from cutwater.exact.amounts import Amounts, narrowest
from cutwater.exact.sums import summable
from cutwater.kernels.topologies.neighbours import SINK, SOURCE
from cutwater.proofs.flow import FlowProblem
from cutwater.proofs.levels import LevelProblem, Way, check_levels
from cutwater.results import Array


def proved_floats(problem: Denoising, levels: Levels, flow: RoughFlow) -> Array:
    """Check that the levels are best, and return each node's level as the nearest float."""
    values, weights, pairs = problem.values, problem.weights, listed(problem.pairs)
    ends = pairs.ones, pairs.others
    forward, backward = (
        Way(tails, heads, summable(prices), prices.is_infinite())
        for (tails, heads), prices in zip((ends, ends[::-1]), pairs.both_ways(), strict=True)
    )
    stated = LevelProblem(summable(values), summable(weights), forward, backward)
    return check_levels(stated, levels, flow, _max_flow)


def _max_flow(network: FlowProblem) -> Claimed:
    role = (SOURCE * network.is_source + SINK * network.is_sink).astype(np.uint8)
    infinite = network.infinite.astype(np.int8) if network.infinite.any() else None
    capacities = Amounts(narrowest(network.capacities.values), infinite=infinite)
    return min_cut(ArcList(network.tails, network.heads, role), capacities, "auto").flows
