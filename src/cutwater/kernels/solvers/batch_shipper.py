"""Solves many dense transport problems in one loop, which needs no GIL.

Each table goes through the same kernels as in a single call, so ties fall the same way. It stays
unsolved if it has a bad number, cannot ship all that it must, needs a later stage to break its
ties, or has an answer that machine numbers cannot hold.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.leeway import FLOAT_TYPES

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.solvers.transport_simplex import Transport
    from cutwater.kernels.support.arena import address_of
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.exact_array import WORD_BITS, ExactArray
    from cutwater.kernels.support.leeway import Leeway
    from cutwater.kernels.support.words import (
        FRACTION_BITS,
        DotProduct,
        cross_scale,
        nearest_float,
        nearest_quotient,
        no_words,
        write_dot,
        write_sizes,
        zero_words,
    )
    from cutwater.kernels.topologies.cost_table import CostTable
    from cutwater.kernels.topologies.slots import decided_bits, exponent_of, is_float

    INFINITY: float
    ldexp: Callable[[float, int], float]
    memcpy: Callable[[Buffer, Buffer, int], None]

# The supplies or the demands of one table, as the struct ``Span``. They are ``length`` numbers from
# ``first`` on, or one number for all if the length is -1. ``float_bytes`` is the size of the user's
# type of float, or 0 for integers.
SPAN = np.dtype([(name, np.int64) for name in ("first", "length", "float_bytes")])


def penalty_bits(largest: float, steps: int, exponent: int, has_floats: bool) -> int:
    """The exponent of a power of two that is above ``steps`` times the ``largest`` cost.

    That cost is in units of ``2**exponent``.
    """
    if not has_floats or not largest:  # This keeps the penalty a whole number.
        largest += ldexp(1, -exponent)
    # The 2**-1000 covers costs that underflowed in the float table.
    return exponent_of(steps * (largest + 2.0**-1000)) + exponent


class BatchShipper:
    """One thread's solver for a batch. It copies each table into ``batch.tables`` as it goes.

    ``sizes`` has a table's masses times ``2**shift``. If they stand for shares, then ``shares`` has
    those over the denominator ``total``.
    """

    if not cython.compiled:
        shift: int

    def __init__(self, batch: Any, arrays: object, longest: int, exponent: int) -> None:
        """``arrays`` and ``longest`` are from ``lay_out``. The unit of cost is ``2**exponent``."""
        self.owners, self.exponent = (batch, arrays), exponent
        self.slots = cython.cast("Slot*", address_of(batch.tables.slots))
        self.spans = cython.cast("Span*", address_of(batch.spans))
        self.numbers, self.masses = address_of(batch.tables.numbers), batch.masses
        self.flows = cython.cast("double*", address_of(batch.flows))
        self.is_partial, self.are_shares = batch.is_partial, batch.are_shares
        self.half, self.single = FLOAT_TYPES["float16"], FLOAT_TYPES["float32"]
        self.full, self.leeway, self.dot = FLOAT_TYPES["float"], Leeway(0), DotProduct()
        self.sizes, self.shares, self.total = no_words(), no_words(), no_words()
        self.amounts, self.work, self.one = no_words(), no_words(), zero_words(1, 0)
        self.one.start(0)[0] = 1
        self.penalties = penalties = np.zeros(longest)
        self.table = CostTable(penalties, 0, 0, ldexp(1, -exponent), None, None, penalties, True)
        self.simplex = Transport(self.table, self.one)

    def solve(self, first: int, end: int) -> None:
        """Solve the tables from ``first`` up to ``end``."""
        with cython.nogil:
            for at in range(first, end):
                slot, spans = self.slots + at, self.spans + 2 * at
                if slot.kind and self.read_costs(slot) and self.read_masses(spans):
                    has_float_masses = spans[0].float_bytes + spans[1].float_bytes > 0
                    if has_float_masses or is_float(slot) or not self.are_shares:  # No fractions.
                        slot.is_solved = self.ship(slot) and self.record(slot, has_float_masses)

    def read_costs(self, slot: Buffer) -> bool:
        """Copy a table. Returns False if it has a NaN or an infinite gain."""
        numbers = self.numbers + slot.first_byte
        size = 8 if slot.kind in (ord("f") + 8, ord("i") + 8) else 4
        given = cython.cast(cython.p_char, cython.cast(cython.size_t, slot.address))
        memcpy(numbers, given, slot.height * slot.cols * size)
        self.table.kind, bad = slot.kind, 0
        self.table.point_at(numbers, slot.height, slot.cols)
        for row in range(slot.height if is_float(slot) else 0):
            self.table.load(row)
            for at in range(slot.cols):
                bad |= 0 if self.table.values[at] > -INFINITY else -1
        return not bad

    def read_masses(self, spans: Buffer) -> bool:
        """Put the masses in words, with equal totals unless they are only limits."""
        height, count = self.table.height, self.table.height + self.table.cols
        floats = cython.cast("double*", self.table.arena.take(8 * count))
        if not (
            self.copy_side(spans, floats, height)
            and self.copy_side(spans + 1, floats + height, count - height)
        ):
            return False
        self.shift = write_sizes(self.sizes, floats, count)
        if self.are_shares:
            cross_scale(self.shares, self.work, self.sizes, height, count)
            self.total.reset(1, (self.shares.width - 1) * WORD_BITS)
            for row in range(height):
                self.total.add(0, self.shares, row)
            return not self.total.is_zero(0)
        if self.is_partial:
            return True
        self.leeway.restart(count)
        self.add_leeway(floats, height, spans[0].float_bytes, False)
        self.add_leeway(floats + height, count - height, spans[1].float_bytes, True)
        return self.leeway.even_out(self.sizes, self.one, self.shift)

    def copy_side(self, span: Buffer, floats: Buffer, count: int) -> bool:
        """Returns False if a mass is bad, or is an integer that its float may have rounded."""
        if span.length not in (count, -1):
            return False
        limit = INFINITY if span.float_bytes else 2.0**53
        for at in range(count):
            floats[at] = self.masses[span.first + (at if span.length >= 0 else 0)]
            if not 0 <= floats[at] < limit:
                return False
        return True

    def add_leeway(self, floats: Buffer, count: int, float_bytes: int, are_demands: bool) -> None:
        if float_bytes == 2:
            self.leeway.add(floats, count, self.half, are_demands)
        elif float_bytes == 4:
            self.leeway.add(floats, count, self.single, are_demands)
        else:  # Integers too, as a list of whole numbers has no leeway.
            self.leeway.add(floats, count, self.full, are_demands)

    def ship(self, slot: Buffer) -> bool:
        """Run the first stage. Returns whether its plan is exactly optimal."""
        steps = 5 * (1 + min(slot.height, slot.cols))
        penalty = penalty_bits(self.table.find_largest(), steps, self.exponent, is_float(slot))
        if not -1000 < penalty < 1000:
            return False
        for row in range(slot.height):
            self.penalties[row] = ldexp(1, penalty - self.exponent)
        if self.are_shares:
            self.simplex.restart(self.shares)
        else:
            self.simplex.restart(self.sizes)
        self.simplex.run()
        bits = decided_bits(self.simplex.window, self.exponent)
        is_whole = bits >= 0 and (not is_float(slot) or self.table.scales_to_whole(ldexp(1, bits)))
        return (is_whole and penalty >= -bits) or not self.simplex.finds_near_tie()

    def record(self, slot: Buffer, has_float_masses: bool) -> bool:
        """Write the flows and the total. Returns False if the plan or its total will not do."""
        count = self.simplex.tree.root
        ends = cython.cast("int64_t*", self.table.arena.take(32 * count))
        used, places = self.simplex.write_plan(ends, self.amounts), ends + 2 * count
        if self.simplex.is_short and not self.is_partial:
            return False
        flows = self.flows + slot.first_entry
        for at in range(used):
            if has_float_masses or self.are_shares:
                flows[places[at]] = self.nearest(self.amounts, at, 0)
            else:
                cython.cast("int64_t*", flows)[places[at]] = self.amounts.start(at)[0]
        integers = places + count
        if slot.kind == ord("i") + 8:
            for at in range(used):
                integers[at] = cython.cast("int64_t*", self.table.numbers)[places[at]]
            write_dot(self.dot, self.amounts, integers, used)
        else:
            floats = cython.cast("double*", integers)
            for at in range(used):
                floats[at] = self.table.read(places[at], 1)[0]
            write_dot(self.dot, self.amounts, floats, used)
        size = self.nearest(self.dot.sums, self.dot.is_negative, -FRACTION_BITS)
        slot.total = -size if self.dot.is_negative else size
        return size < (INFINITY if has_float_masses or is_float(slot) else 2.0**53)

    def nearest(self, numbers: ExactArray, at: int, exponent: int) -> float:
        """The float nearest to a number times ``2**exponent``, over the masses' denominator."""
        words = numbers.start(at)
        if self.are_shares:
            return nearest_quotient(words, numbers.width, self.total, exponent, self.work)
        return nearest_float(words, numbers.width, exponent - self.shift)
