"""Lets Ctrl-C into a kernel that runs without the GIL, and counts the work done.

Every long loop calls ``spend`` with the steps that it took. Each few milliseconds' worth
of steps, the pulse takes the GIL and runs Python's signal handlers.
"""

import cython

if not cython.compiled:
    from collections.abc import Callable

    STEPS_PER_BEAT: int
    PyErr_CheckSignals: Callable[[], int]


beats = 0


class Pulse:
    if not cython.compiled:
        spend: Callable[[int], int]

    def beat(self) -> int:
        global beats
        self.steps = 0
        with cython.gil:
            beats += 1
            PyErr_CheckSignals()
        return 0


def steps_so_far() -> int:
    """Roughly how many steps all kernels of this process have taken."""
    return beats * STEPS_PER_BEAT
