"""The proof of a placement as users get it, in which no cell is charged more than its weight."""

import numpy as np

from cutwater.boards.board import ChargedPairs
from cutwater.exact.amounts import Amounts
from cutwater.exact.claims import exact_amounts, given
from cutwater.results import Array


def within_weights(pairs: ChargedPairs, weights: Amounts) -> tuple[Array, Array, Amounts]:
    """Lower the charges of a proof so that no cell is charged more than its weight.

    The proof is as strong as before, because the charge beyond a cell's weight adds nothing to it.
    """
    ones, others, claimed = pairs
    count, amounts = len(weights.values), exact_amounts(claimed, int)
    totals = claimed.totals_at_both(ones, others, count)
    is_over, charges = totals.compare(given(weights)) > 0, amounts.values
    if is_over.any():
        cells, charges = np.flatnonzero(is_over), charges.astype(object)
        limits = given(weights).times(amounts.denominator, cells)
        room = dict(zip(cells.tolist(), limits.tolist(), strict=True))
        for ends in (ones, others):
            at = np.flatnonzero(is_over[ends])
            for pair, cell in zip(at.tolist(), ends[at].tolist(), strict=True):
                charges[pair] = min(charges[pair], room[cell])
                room[cell] -= charges[pair]
    used = charges != 0
    return ones[used], others[used], Amounts(charges[used], amounts.denominator, weights.kind)
