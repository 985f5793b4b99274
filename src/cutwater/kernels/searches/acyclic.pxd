cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.topologies.neighbours cimport Adjacency
from cutwater.kernels.support.steps cimport StepCounter

ctypedef fused Amount:
    int64_t
    object

cdef enum:
    NEW = 0
    OPEN = 1
    DONE = 2


@cython.locals(order=int32_t[::1], path=int32_t[::1], scanned=int32_t[::1], state=uint8_t[::1])
cpdef cancel_cycles(Adjacency entering, const int32_t[::1] tails, Amount[::1] flows, int32_t nodes)

cdef int32_t current_arc(
    Adjacency entering, int32_t[::1] scanned, int32_t node
) noexcept nogil

cpdef int return_excess(
    Adjacency entering,
    const int32_t[::1] tails,
    Amount[::1] flows,
    Amount[::1] excess,
    const int32_t[::1] order,
) except -1

cpdef int return_deficits(
    Adjacency entering,
    const int32_t[::1] tails,
    Amount[::1] flows,
    Amount[::1] excess,
    const int32_t[::1] order,
) except -1
