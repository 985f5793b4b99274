"""Counts the steps of a kernel against its budget, and lets Ctrl-C in.

A step is about one look at one arc. Every long loop adds the steps that it took. Now and then
the counter takes the GIL and runs Python's signal handlers.
"""

import cython

if not cython.compiled:
    from collections.abc import Callable

    BLOCK: int
    PyErr_CheckSignals: Callable[[], int]


reported_in_all = 0


class StepCounter:
    if not cython.compiled:
        add: Callable[[int], int]
        add_quickly: Callable[[int], None]
        end_of_block: Callable[[int, int], int]
        cut_budget: Callable[[int], None]
        spend_all: Callable[[], None]
        over_budget: Callable[[], bool]
        taken: Callable[[], int]
        unreported: int
        reported: int

    def __init__(self, budget: int = 2**62) -> None:
        self.budget = budget

    def __dealloc__(self) -> None:
        global reported_in_all
        reported_in_all += self.unreported

    def is_spent(self) -> bool:
        return self.over_budget()

    def pause(self) -> int:
        global reported_in_all
        with cython.gil:
            reported_in_all += self.unreported
            self.reported += self.unreported
            self.unreported = 0
            PyErr_CheckSignals()
        return 0


def steps_so_far() -> int:
    """The number of steps that all kernels in this process have taken.

    A running kernel reports its steps only when it pauses, so the count may lag behind.
    """
    return reported_in_all
