cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

cdef enum:
    # Sets how soon Ctrl-C is seen: a few milliseconds of work, in which one pause costs nothing.
    STEPS_PER_PAUSE = 2_000_000
    # The tightest loops count their steps once for this many items, which keeps their variables
    # in registers. Anything from a thousand up does that.
    BLOCK = 65536

cdef int64_t reported_in_all


@cython.final
cdef class StepCounter:
    cdef int64_t unreported, reported, budget
    cdef int pause(self) except -1 nogil

    cdef inline int add(self, int64_t steps) except -1 nogil:
        self.unreported += steps
        return self.pause() if self.unreported > STEPS_PER_PAUSE else 0

    cdef inline void add_quickly(self, int64_t steps) noexcept nogil:
        # For code that cannot be interrupted. The next `add` makes the pause.
        self.unreported += steps

    cdef inline Py_ssize_t end_of_block(self, Py_ssize_t block, Py_ssize_t count) except -1 nogil:
        cdef Py_ssize_t end = min((block + 1) * BLOCK, count)
        self.add(end - block * BLOCK)
        return end

    cdef inline void cut_budget(self, int64_t steps) noexcept nogil:
        self.budget -= steps

    cdef inline void spend_all(self) noexcept nogil:
        self.budget = -1

    cdef inline int64_t taken(self) noexcept nogil:
        return self.reported + self.unreported

    cdef inline bint over_budget(self) noexcept nogil:
        return self.taken() > self.budget
