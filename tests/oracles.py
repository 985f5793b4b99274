"""Slow, obvious solvers that the real ones must agree with. None imports cutwater."""

import itertools
import math
from decimal import Decimal
from fractions import Fraction

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow


def exact(number):
    number = number.item() if isinstance(number, np.generic) else number
    return number if number == math.inf else Fraction(number)


def exact_array(numbers):
    return np.vectorize(exact, [object])(np.asarray(numbers).astype(object))


def subsets(items):
    items = list(items)
    return (
        set(chosen)
        for size in range(len(items) + 1)
        for chosen in itertools.combinations(items, size)
    )


def all_minimum_cuts(nodes, arcs, sources, sinks):
    """The least capacity, and every source side that has it."""
    sides = [sources | rest for rest in subsets(set(range(nodes)) - sources - sinks)]
    costs = []
    for side in sides:
        cut = [
            exact(capacity) for tail, head, capacity in arcs if tail in side and head not in side
        ]
        costs.append(math.inf if math.inf in cut else sum(cut))
    least = min(costs)
    return least, [side for side, cost in zip(sides, costs, strict=True) if cost == least]


def scipy_flow(nodes, tails, heads, capacities, source, sink):
    capacities, *ends = (np.asarray(column, np.int32) for column in (capacities, tails, heads))
    matrix = csr_array((capacities, tuple(ends)), shape=(nodes, nodes))
    return int(maximum_flow(matrix, source, sink).flow_value)


def leaps(a, b):
    return {(x * i, y * j) for x, y in ((a, b), (b, a)) for i in (1, -1) for j in (1, -1)}


def heaviest_placement(weights, moves):
    """Try both choices for every cell."""
    moves = set(moves) | {(-down, -right) for down, right in moves}

    def best(cells):
        if not cells:
            return 0
        (row, col), rest = cells[0], cells[1:]
        spared = [cell for cell in rest if (cell[0] - row, cell[1] - col) not in moves]
        taken = exact(weights[row][col]) + best(spared)
        return taken if len(spared) == len(rest) else max(taken, best(rest))

    return best([(r, c) for r, row in enumerate(weights) for c, w in enumerate(row) if w > 0])


def scipy_placement(weights, moves):
    """Solve the bipartite double cover, which needs no colouring and is worth twice as much."""
    cells = {tuple(cell): number for number, cell in enumerate(np.argwhere(weights > 0).tolist())}
    count, total = len(cells), int(weights[weights > 0].sum())
    arcs = []
    for (row, col), number in cells.items():
        weight = int(weights[row, col])
        arcs += [(2 * count, number, weight), (count + number, 2 * count + 1, weight)]
        near = (cells.get((row + down, col + right)) for down, right in moves)
        arcs += [(number, count + other, total) for other in near if other is not None]
    return (
        total - scipy_flow(2 * count + 2, *zip(*arcs, strict=True), 2 * count, 2 * count + 1) // 2
    )


def within(one, other, jump, metric):
    down, right = abs(one[0] - other[0]), abs(one[1] - other[1])
    if metric == "euclidean":
        return down**2 + right**2 <= exact(jump) ** 2
    return (down + right if metric == "manhattan" else max(down, right)) <= jump


def can_leave(cell, shape, jump, exits):
    if exits is not None:
        return bool(exits[cell])
    return min(cell[0] + 1, shape[0] - cell[0], cell[1] + 1, shape[1] - cell[1]) <= jump


def most_escapes_by_play(heights, occupied, jump, metric, exits=None):
    """Search every state of the real game, in which lizards block each other."""
    cells = [tuple(cell) for cell in np.argwhere(heights > 0).tolist()]
    start = (
        tuple(int(heights[c]) for c in cells),
        frozenset(i for i, c in enumerate(cells) if occupied[c]),
    )
    seen, stack = {start}, [start]
    while stack:
        standing, lizards = stack.pop()
        for here in lizards:
            worn = (*standing[:here], standing[here] - 1, *standing[here + 1 :])
            after = [
                lizards - {here} | {there}
                for there, cell in enumerate(cells)
                if standing[there]
                and there not in lizards
                and within(cells[here], cell, jump, metric)
            ]
            if can_leave(cells[here], heights.shape, jump, exits):
                after.append(lizards - {here})
            fresh = {(worn, moved) for moved in after} - seen
            seen |= fresh
            stack += fresh
    return len(start[1]) - min(len(lizards) for _, lizards in seen)


def scipy_escapes(heights, occupied, jump, metric, exits=None):
    cells = {tuple(cell): number for number, cell in enumerate(np.argwhere(heights > 0).tolist())}
    count, plenty = len(cells), heights.size + 1
    box = range(-int(jump), int(jump) + 1)
    jumps = [move for move in itertools.product(box, box) if within((0, 0), move, jump, metric)]
    arcs = []
    for cell, number in cells.items():
        arcs.append((2 * count, number, int(occupied[cell])))
        arcs.append((number, count + number, min(int(heights[cell]), plenty)))
        arcs.append(
            (count + number, 2 * count + 1, plenty * can_leave(cell, heights.shape, jump, exits))
        )
        near = (cells.get((cell[0] + down, cell[1] + right)) for down, right in jumps)
        arcs += [(count + number, other, plenty) for other in near if other is not None]
    return scipy_flow(2 * count + 2, *zip(*arcs, strict=True), 2 * count, 2 * count + 1)


def walk_routes(heights, occupied, jump, metric, exits, routes):
    """Play the routes by the rules, and return the lizards that are left."""
    standing, lizards = heights.astype(object), {tuple(c) for c in np.argwhere(occupied).tolist()}
    for route in routes:
        lizards.remove(route[0])
        for here, there in zip(route, [*route[1:], None], strict=True):
            assert standing[here] > 0
            assert here not in lizards
            standing[here] -= 1
            if there is None:
                assert can_leave(here, heights.shape, jump, exits)
            else:
                assert within(here, there, jump, metric)
    return lizards


def bottleneck_bound(heights, occupied, jump, metric, exits, bottleneck):
    """Its heights, plus the lizards that have a way out once it is removed."""
    rest = {tuple(cell) for cell in np.argwhere((heights > 0) & ~bottleneck).tolist()}
    free = [cell for cell in rest if can_leave(cell, heights.shape, jump, exits)]
    rest -= set(free)
    for cell in free:
        near = {other for other in rest if within(cell, other, jump, metric)}
        rest -= near
        free += near
    return sum(heights[bottleneck].tolist()) + sum(bool(occupied[cell]) for cell in free)


def _objects(make):
    return lambda rng, small: np.array([make(rng, int(n)) for n in small.flat], object).reshape(
        small.shape
    )


# Each makes costs from small integers, so that many tie or nearly tie.
COST_KINDS = {
    "small": lambda rng, small: small,
    "int32": lambda rng, small: (small * 2**28 + rng.integers(0, 2, small.shape)).astype("i4"),
    "long integers": lambda rng, small: small * 2**60 + rng.integers(0, 3, small.shape),
    "tenths": lambda rng, small: small * 0.1,
    "float32": lambda rng, small: (small / 3).astype("f4"),
    "wide floats": lambda rng, small: (
        small * rng.choice([5e-324, 1e-200, 0.3, 1e18, 1e300], small.shape)
    ),
    "mostly gated": lambda rng, small: np.where(rng.random(small.shape) < 0.8, 1e18, small / 7),
    "gated integers": lambda rng, small: np.where(rng.random(small.shape) < 0.8, 2**63 - 1, small),
    "huge integers": _objects(
        lambda rng, n: n * 10 ** int(rng.choice([0, 30, 400])) + int(rng.integers(2))
    ),
    "decimals": _objects(lambda rng, n: Decimal(n) / 10),
    "unrelated fractions": _objects(
        lambda rng, n: Fraction(n, 3) + Fraction(1, 10**200 + int(rng.integers(3)))
    ),
}


def random_costs(rng, kind, shape, share=0, forbidding=math.inf):
    """A table of one of the ``COST_KINDS``, with about this share of it forbidden."""
    costs, is_forbidden = (
        COST_KINDS[kind](rng, rng.integers(-3, 5, shape)),
        rng.random(shape) < share,
    )
    if is_forbidden.any():
        costs = costs if costs.dtype.kind == "f" else costs.astype(object)
        costs[is_forbidden] = forbidding
    return costs
