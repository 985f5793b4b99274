"""Exact flows and excesses of any size, at nearly the speed of 64-bit integers.

An entry is ``whole * unit + fine``, where ``fine`` is from 0 up to ``unit``. Most entries have no
fine part. A unit is ``2**bits`` grains, and a fine part is a 64-bit count of ``grains`` plus a
crumb, which is a Python number below one grain. Only arithmetic on crumbs needs Python objects, and
floats seldom leave any.

There is an entry for each arc's flow and for each node's ``excess``. One more entry, ``held``, is
the operand of all arithmetic:

- ``hold(entry, sign)`` copies ``sign`` times an entry to ``held``.
- ``add(entry, sign)`` adds ``sign`` times ``held`` to an entry.
- ``send(arc, sign)`` does the same to an arc's flow, and updates the excess at both ends. The
  excess of a terminal is not tracked.
"""

from __future__ import annotations

import cython
import numpy as np

from cutwater.kernels.support.buffers import zero_bytes, zero_int64s

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter

    HAS_CRUMB: int


class ExactFlows:
    """The flows and excesses of one network.

    If ``unit`` is None, no entry ever has a fine part, and kernels can work without the GIL.
    """

    if not cython.compiled:
        excess: Callable[[int], int]
        is_fine: Callable[[int], bool]
        sign: Callable[[int], int]
        is_less: Callable[[int, int], bool]
        hold_whole: Callable[[int], None]
        hold: Callable[[int, int], int]
        add: Callable[[int, int], int]
        send: Callable[[int, int], int]

    def __init__(
        self, tails: Buffer, heads: Buffer, role: Buffer, flows: Buffer, excess: Buffer, unit: Any
    ) -> None:
        self.tails, self.heads, self.role = tails, heads, role
        self.wholes = np.concatenate((flows, excess, [0]), dtype=np.int64)
        self.whole = self.wholes
        self.arcs, self.held = len(flows), len(flows) + len(excess)
        self.unit, self.mixed = unit, unit is not None
        self.bits = min((unit & -unit).bit_length() - 1, 61) if isinstance(unit, int) else 0
        self.grain = unit >> self.bits if self.bits else unit
        self.has_fine = zero_bytes(self.held + 1)
        self.grains = zero_int64s(self.held + 1 if self.mixed else 0)
        self.crumbs: list[Any] = []  # Only ``send_each`` brings crumbs in, so it makes the room.
        self.steps = StepCounter()

    def send_each(self, arcs: Buffer, amounts: list[Any]) -> int:
        """Send each amount, which may be negative, along its arc."""
        if len(arcs) and not self.crumbs:
            self.crumbs = [0] * (self.held + 1)
        for index in range(len(arcs)):
            grains, self.crumbs[self.held] = divmod(amounts[index], self.grain)
            self.whole[self.held] = whole = grains >> self.bits
            self.grains[self.held] = grains - (whole << self.bits)
            self.carry(self.held, bool(self.crumbs[self.held]))
            self.send(arcs[index], 1)
            self.steps.add(64)
        return 0

    def used_arcs(self) -> Buffer:
        used = self.wholes[: self.arcs] != 0
        if self.mixed:
            used |= np.asarray(self.has_fine)[: self.arcs] != 0
        return np.flatnonzero(used).astype(np.int32)

    def fine_flows(self) -> tuple[Buffer, Buffer]:
        """The arcs whose flows have fine parts, and those parts."""
        marks = np.asarray(self.has_fine)[: self.arcs if self.mixed else 0]
        arcs = np.flatnonzero(marks)
        fine = np.asarray(self.grains)[arcs].astype(object)
        if self.mixed and self.grain != 1:
            fine *= self.grain
        places = np.flatnonzero(marks[arcs] == HAS_CRUMB)
        fine[places] += np.array([self.crumbs[arc] for arc in arcs[places].tolist()], object)
        return arcs, fine

    def is_fine_less(self, one: int, other: int) -> bool:
        if not self.has_fine[one]:
            return True
        if self.grains[one] != self.grains[other] or self.has_fine[other] != HAS_CRUMB:
            return bool(self.grains[one] < self.grains[other])
        with cython.gil:
            return self.has_fine[one] != HAS_CRUMB or bool(self.crumbs[one] < self.crumbs[other])

    def add_fine(self, entry: int, sign: int) -> int:
        has_crumb = self.has_fine[entry] == HAS_CRUMB
        self.grains[entry] += sign * self.grains[self.held]
        if self.has_fine[self.held] == HAS_CRUMB:
            with cython.gil:
                crumb, held = self.crumbs[entry] if has_crumb else 0, self.crumbs[self.held]
                if sign > 0:
                    crumb = crumb + held if has_crumb else held
                    if crumb >= self.grain:
                        crumb -= self.grain
                        self.grains[entry] += 1
                elif crumb >= held:
                    crumb -= held
                else:
                    crumb += self.grain - held
                    self.grains[entry] -= 1
                self.crumbs[entry], has_crumb = crumb, bool(crumb)
            self.steps.add(32)
        self.carry(entry, has_crumb)
        return 0

    def hold_fine(self, entry: int, sign: int) -> int:
        has_crumb = self.has_fine[entry] == HAS_CRUMB
        self.grains[self.held] = sign * self.grains[entry] - (has_crumb and sign < 0)
        if has_crumb:
            with cython.gil:
                crumb = self.crumbs[entry]
                self.crumbs[self.held] = crumb if sign > 0 else self.grain - crumb
        self.carry(self.held, has_crumb)
        return 0

    def carry(self, entry: int, has_crumb: bool) -> None:
        """Bring an entry's grains from within one unit of their range into it, and mark it."""
        one = cython.cast(cython.longlong, 1) << self.bits
        units = (self.grains[entry] >= one) - (self.grains[entry] < 0)
        self.whole[entry] += units
        self.grains[entry] -= units * one
        self.has_fine[entry] = HAS_CRUMB if has_crumb else self.grains[entry] != 0

    def amount_held(self) -> Any:
        """The ``held`` entry as a Python number. If ``unit`` is None, this is its whole part."""
        if not self.mixed:
            return self.whole[self.held]
        amount = self.whole[self.held] * self.unit
        if self.has_fine[self.held]:
            amount += self.grains[self.held] * self.grain
        return amount + self.crumbs[self.held] if self.has_fine[self.held] == HAS_CRUMB else amount
