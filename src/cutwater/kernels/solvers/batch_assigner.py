"""Solves many dense assignments in one loop, which needs no GIL.

A ``SmallAssigner`` tries each table first. If it is not sure of its answer, the table goes through
the same steps as in ``engine.tables.assignment.cheapest_pairs``, so ties fall the same way. A table
stays unsolved if it has a bad entry, has no assignment, or needs a later stage to break its ties.
"""

from __future__ import annotations

import cython
import numpy as np

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.solvers.assigner import Assigner, lost_in_sum
    from cutwater.kernels.solvers.small_assigner import (
        MOST_COLS,
        MOST_EXACT,
        MOST_ROWS,
        SmallAssigner,
        round_table,
    )
    from cutwater.kernels.support.arena import address_of
    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.topologies.cost_table import CostTable
    from cutwater.kernels.topologies.neighbours import NONE
    from cutwater.kernels.topologies.slots import decided_bits, exponent_of, is_float

    MOST_SKIPS: int
    INFINITY: float
    NAN: float
    fabs: Callable[[float], float]
    rint: Callable[[float], float]
    ldexp: Callable[[float, int], float]
    memcpy: Callable[[Buffer, Buffer, int], None]


class BatchAssigner:
    """One thread's solver for a batch. It copies each table into ``batch.tables`` as it goes.

    ``dense`` reads that copy. ``gated`` is a sparse table for the entries below a gate.
    ``small`` sits out the next ``skips`` tables, and ``backoff`` more if it then fails again.
    It never sits out a table that it may solve exactly, because ``assign`` uses it on those too.
    """

    if not cython.compiled:
        gate_cost: float
        skips: int
        backoff: int

    def __init__(self, batch: Any, arrays: object, sizes: tuple[int, int], exponent: int) -> None:
        """``arrays`` and ``sizes`` are from ``lay_out``. Costs are in units of ``2**exponent``."""
        longest, largest = sizes
        rounded = np.empty(min(longest, MOST_ROWS) * (min(2 * longest, MOST_COLS) + 3), np.int32)
        self.owners, self.sign, self.exponent = (batch, arrays, rounded), batch.sign, exponent
        self.small, self.chosen = SmallAssigner(), np.empty(longest, np.int32)
        self.small.costs = cython.cast("int32_t*", address_of(rounded))
        self.slots = cython.cast("Slot*", address_of(batch.tables.slots))
        self.numbers = address_of(batch.tables.numbers)
        self.columns = cython.cast("int64_t*", address_of(batch.columns))
        self.unit, self.outside, scaled = ldexp(1, -exponent), batch.outside, None
        if batch.outside is not None:
            with np.errstate(under="ignore"):
                scaled = batch.outside * self.unit
        room, factor = largest // 4 + 1, self.sign * self.unit
        kept, starts = np.empty(room), np.zeros(longest + 1, np.int64)
        places, gates = np.empty(room, np.int32), np.empty(longest)
        self.kept, self.starts, self.places, self.gates = kept, starts, places, gates
        self.dense = Assigner(CostTable(kept, 0, 0, factor, None, None, scaled))
        self.gated = Assigner(CostTable(kept, 0, 0, factor, starts, places, gates))

    def solve(self, first: int, end: int) -> None:
        """Solve the tables from ``first`` up to ``end``."""
        with cython.nogil:
            for at in range(first, end):
                slot = self.slots + at
                if slot.kind == ord("f") + 8:
                    solve_table(self, slot, cython.cast("double*", self.numbers + slot.first_byte))
                elif slot.kind == ord("f") + 4:
                    solve_table(self, slot, cython.cast("float*", self.numbers + slot.first_byte))
                elif slot.kind == ord("i") + 8:
                    solve_table(self, slot, cython.cast("int64_t*", self.numbers + slot.first_byte))
                elif slot.kind == ord("i") + 4:
                    solve_table(self, slot, cython.cast("int32_t*", self.numbers + slot.first_byte))

    def finish(self, assigner: Assigner, slot: Buffer) -> int:
        """Run the solver, and record its answer if that is exact."""
        assigner.run()
        is_complete = not assigner.table.has_bad_entry and assigner.hungarian.stuck == NONE
        if is_complete and (assigner.is_exact or self.is_decided(assigner, slot)):
            self.take_columns(assigner)
            self.record(cython.address(self.chosen[0]), slot)
        return 0

    def is_decided(self, assigner: Assigner, slot: Buffer) -> bool:
        """Whether all costs are multiples of a step that is wider than the error of floats."""
        bits = decided_bits(assigner.doubt[1], self.exponent)
        scale = ldexp(1, bits)
        broken = is_float(slot) and not assigner.table.scales_to_whole(scale)
        if assigner.table.is_sparse:
            broken |= not is_whole(self.gate_cost * scale)
        elif assigner.table.has_outside:
            for row in range(assigner.table.height):
                broken |= not is_whole(self.outside[row] * scale)
        return bits >= 0 and not broken

    def take_columns(self, assigner: Assigner) -> None:
        """Fill ``chosen``. A row that stays out at the gate takes the first free column."""
        free = 0
        for row in range(assigner.table.height):
            self.chosen[row] = assigner.market.bidders[row].column
            if assigner.table.is_sparse and self.chosen[row] >= assigner.table.cols:
                while assigner.market.owners[free] != NONE:
                    free += 1
                self.chosen[row], free = free, free + 1

    def record(self, chosen: Buffer, slot: Buffer) -> None:
        """Write a table's columns and total, and mark it solved unless it uses a forbidden entry.

        The total is NaN if two floats cannot hold it.
        """
        columns, cols = self.columns + slot.first_row, self.dense.table.cols
        high = low = size = lost = 0.0
        for row in range(slot.height):
            columns[row] = NONE
        for row in range(self.dense.table.height):
            column = chosen[row]
            if column >= cols:
                number = self.sign * self.outside[row]
            else:
                number = self.dense.table.number(row, column)
                columns[column if slot.is_turned else row] = row if slot.is_turned else column
            error = lost_in_sum(high, number)
            lost += fabs(lost_in_sum(low, error))
            high, low, size = high + number, low + error, size + fabs(number)
        is_known = lost == 0 and size < (1e308 if is_float(slot) else 2.0**53)
        slot.total, slot.is_solved = high + low if is_known else NAN, size < INFINITY


def solve_table(solver: BatchAssigner, slot: Buffer, numbers: Buffer) -> int:
    """Copy a table to ``numbers``, transposed if the slot is turned, and solve it."""
    given = cython.cast("Entry*", cython.cast(cython.size_t, slot.address))
    height, cols = slot.height, slot.cols
    if slot.is_turned:
        height, cols = cols, height
        transpose(given, numbers, cols, height)
    else:
        memcpy(numbers, given, height * cols * cython.sizeof(numbers[0]))
    solver.dense.table.kind = slot.kind
    solver.dense.table.point_at(cython.cast(cython.p_char, numbers), height, cols)
    is_rounded = is_float(slot) or solver.dense.table.has_outside or height * cols > MOST_EXACT
    if solver.skips and is_rounded:
        solver.skips -= 1
    elif solve_small(solver, slot, numbers):
        solver.backoff = 0
        return solver.dense.table.steps.add(height * solver.small.stride)
    else:  # The tables of a batch tend to be alike, so each failure in a row puts off the next try.
        solver.skips, solver.backoff = solver.backoff, min(2 * solver.backoff + 1, MOST_SKIPS)
    if not (solver.dense.may_be_gated() and drop_gate(solver, numbers, height, cols)):
        return solver.finish(solver.dense, slot)
    largest = 0.0
    for at in range(solver.starts[height]):
        largest = max(largest, fabs(solver.kept[at]))
    enough = 4 * height * largest
    if not is_float(slot) and enough >= 2.0**52:  # Floats might lower the gate differently.
        return 0
    if 0 < 2 * enough < solver.gate_cost:
        solver.gate_cost = ldexp(1, exponent_of(enough))
    for row in range(height):
        solver.gates[row] = solver.gate_cost * solver.unit
    solver.gated.table.point_at(solver.gated.table.numbers, height, cols)
    return solver.finish(solver.gated, slot)


def solve_small(solver: BatchAssigner, slot: Buffer, numbers: Buffer) -> bool:
    height, cols = solver.dense.table.height, solver.dense.table.cols
    outside = cython.address(solver.outside[0]) if solver.dense.table.has_outside else cython.NULL
    if not round_table(solver.small, numbers, height, cols, solver.sign, outside):
        return False
    if solver.small.solve():
        solver.record(solver.small.columns, slot)
    is_solved: bool = slot.is_solved != 0
    return is_solved


def transpose(given: Buffer, turned: Buffer, height: int, cols: int) -> None:
    """Copy four rows at a time, so that neighbouring numbers are written together."""
    for block in range(height // 4):
        some, target = given + 4 * block * cols, turned + 4 * block
        for column in range(cols):
            one, two = some[column], some[cols + column]
            three, four = some[2 * cols + column], some[3 * cols + column]
            target[0], target[1], target[2], target[3] = one, two, three, four
            target += height
    for row in range(height // 4 * 4, height):
        for column in range(cols):
            turned[column * height + row] = given[row * cols + column]


def drop_gate(solver: BatchAssigner, numbers: Buffer, height: int, cols: int) -> bool:
    """List the entries below the highest cost. Returns False if they are over a quarter of all."""
    low = high = numbers[0]
    for at in range(height * cols):
        low, high = min(low, numbers[at]), max(high, numbers[at])
    gate, count = high if solver.sign > 0 else low, 0
    solver.gate_cost = solver.sign * cython.cast(cython.double, gate)
    if not -INFINITY < solver.gate_cost < INFINITY:
        return False
    for row in range(height):
        for column in range(cols):
            solver.kept[count], solver.places[count] = numbers[row * cols + column], column
            count += numbers[row * cols + column] != gate
            if 4 * count > height * cols:
                return False
        solver.starts[row + 1] = count
    return True


def is_whole(number: float) -> bool:
    return rint(number) == number
