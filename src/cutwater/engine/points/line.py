"""Ships between points on a line in sorted order, which is best unless rounding says otherwise."""

from __future__ import annotations

import math

import numpy as np

from cutwater.engine.points.clouds import Clouds
from cutwater.engine.points.scout import Scout
from cutwater.engine.shipping import Shipping
from cutwater.engine.tables.transport import Plan
from cutwater.exact.wholes import in_words
from cutwater.kernels.support.exact_array import ExactArray
from cutwater.results import Array


def sorted_plan(scout: Scout, outside: Array, bits: int, masses: ExactArray) -> Plan | None:
    """Return the plan that ships everything in sorted order, if exact prices prove it best.

    ``outside`` must be the penalty ``2**bits`` for every row. ``masses`` has the supplies and then
    the demands, in the old numbering. The plan is in the new one, and lacks its entries' indices.
    """
    height, width = map(len, scout.orders)
    numbers = masses.numbers(height + width)
    numbers = numbers if int(numbers.max()) * len(numbers) < 2**62 else numbers.astype(object)
    sent, got = numbers[scout.orders[0]].cumsum(), numbers[height + scout.orders[1]].cumsum()
    if sent[-1] != got[-1]:
        return None
    # Each step of the staircase goes to the next row or the next column, whichever is used up.
    totals = np.append(sent[:-1], got[:-1])
    steps = totals.argsort(kind="stable")
    rows = np.append(0, (steps < height - 1).cumsum())
    cols = np.arange(len(rows)) - rows
    amounts = np.diff(np.concatenate((0 * sent[:1], totals[steps], sent[-1:])))
    matrix = scout.clouds.sparse(scout.places(rows, cols), scout.sign, outside)
    order = (amounts == 0).argsort(kind="stable")
    ends = np.zeros((3, len(rows) + 2), np.int64)
    ends[0], ends[1] = np.append(rows[order], [height, height]), np.append(cols[order], [width, 0])
    words = in_words(np.append(amounts[order], [0, 0]))
    plan = Plan(ends, int(np.count_nonzero(amounts)), words, False)
    prices = Shipping(matrix, bits, plan).prices
    ends[1, -1] = prices[1].values.argmax()  # Tied to the dummy, it leaves no price above 0.
    is_best = _rounds_nothing(scout.clouds) or not len(scout.gaining(prices, matrix, 1))
    return plan if is_best else None


def _rounds_nothing(clouds: Clouds) -> bool:
    """Whether every distance is sure to be exact, so that Monge's argument holds."""
    if clouds.is_whole or clouds.metric == "sqeuclidean":
        return clouds.is_whole
    # Each difference is below 2**53 units. The root of its rounded square is the difference again,
    # unless that square underflows.
    unit = 2.0 ** max(math.frexp(clouds.largest)[1] - 53, -500)
    return not (np.fmod(clouds.x, unit).any() or np.fmod(clouds.y, unit).any())
