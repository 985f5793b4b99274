"""Exact flows and excesses of any size, at nearly the speed of 64-bit integers.

An entry is ``whole * unit + fine``, where ``fine`` is a Python number from 0 up to ``unit``. Most
entries have no fine part, and arithmetic on them needs no Python objects.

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

from cutwater.kernels.support.buffers import zero_bytes

if not cython.compiled:
    from collections.abc import Callable
    from typing import Any

    from cutwater.kernels.support.buffers import Buffer
    from cutwater.kernels.support.steps import StepCounter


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
        self.has_fine = zero_bytes(self.held + 1)
        self.fine: list[Any] = [0] * (self.held + 1 if self.mixed else 0)
        self.steps = StepCounter()

    def send_each(self, arcs: Buffer, amounts: list[Any]) -> int:
        """Send each amount, which may be negative, along its arc."""
        for index in range(len(arcs)):
            whole, fine = divmod(amounts[index], self.unit)
            self.hold_whole(whole)
            self.fine[self.held], self.has_fine[self.held] = fine, fine != 0
            self.send(arcs[index], 1)
            self.steps.add(64)
        return 0

    def used_arcs(self) -> Buffer:
        used = self.wholes[: self.arcs] != 0
        if self.mixed:
            used |= np.asarray(self.has_fine)[: self.arcs].view(bool)
        return np.flatnonzero(used).astype(np.int32)

    def fine_flows(self) -> tuple[Buffer, Buffer]:
        """The arcs whose flows have fine parts, and those parts."""
        arcs = np.flatnonzero(np.asarray(self.has_fine)[: self.arcs if self.mixed else 0])
        return arcs, np.array([self.fine[arc] for arc in arcs.tolist()], object)

    def is_fine_less(self, one: int, other: int) -> bool:
        with cython.gil:
            return not self.has_fine[one] or bool(self.fine[one] < self.fine[other])

    def add_fine(self, entry: int, sign: int) -> int:
        with cython.gil:
            fine, held = self.fine[entry], self.fine[self.held]
            if sign > 0:
                fine = fine + held if self.has_fine[entry] else held
                if fine >= self.unit:
                    fine -= self.unit
                    self.whole[entry] += 1
            elif fine >= held:
                fine -= held
            else:
                fine += self.unit - held
                self.whole[entry] -= 1
            self.fine[entry], self.has_fine[entry] = fine, bool(fine)
        return self.steps.add(32)

    def hold_fine(self, entry: int, sign: int) -> int:
        with cython.gil:
            self.fine[self.held] = self.fine[entry] if sign > 0 else self.unit - self.fine[entry]
        self.has_fine[self.held] = True
        self.whole[self.held] -= sign < 0
        return 0

    def amount_held(self) -> Any:
        """The ``held`` entry as a Python number. If ``unit`` is None, this is its whole part."""
        if not self.mixed:
            return self.whole[self.held]
        fine = self.fine[self.held] if self.has_fine[self.held] else 0
        return self.whole[self.held] * self.unit + fine
