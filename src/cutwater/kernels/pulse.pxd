cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int64_t

cdef enum:
    STEPS_PER_BEAT = 2_000_000

cdef int64_t beats


@cython.final
cdef class Pulse:
    cdef int64_t steps
    cdef int beat(self) except -1 nogil

    cdef inline int spend(self, int64_t steps) except -1 nogil:
        self.steps += steps
        return self.beat() if self.steps > STEPS_PER_BEAT else 0
