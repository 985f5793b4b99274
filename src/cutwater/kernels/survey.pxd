cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.layouts cimport AHEAD, INNER, SINK, SOURCE, Adjacency, append, expect_append
from cutwater.kernels.pulse cimport Pulse

ctypedef fused Capacity:
    int32_t
    int64_t

cdef int64_t TOO_MUCH


cdef inline bint is_inner(
    const uint8_t[::1] role, int32_t tail, int32_t head, int64_t capacity
) noexcept nogil:
    return role[tail] | role[head] == INNER and capacity != 0 and tail != head


@cython.final
cdef class Survey:
    cdef readonly object excess, out_degree, in_degree
    cdef readonly int64_t supply, direct, least, most

    @cython.locals(excess=int64_t[::1], out_degree=int32_t[::1], in_degree=int32_t[::1],
                   least=int64_t, most=int64_t, demand=int64_t)
    cpdef bint measure(
        self,
        const int32_t[::1] tails,
        const int32_t[::1] heads,
        const Capacity[::1] capacities,
        const uint8_t[::1] role,
    ) except -1

    @cython.locals(starts=int32_t[::1], listed=int32_t[::1], out_degree=int32_t[::1],
                   in_degree=int32_t[::1])
    cpdef Adjacency adjacency(
        self,
        const int32_t[::1] tails,
        const int32_t[::1] heads,
        const Capacity[::1] capacities,
        const uint8_t[::1] role,
        int both_ways,
    )


@cython.locals(balance=int64_t[::1])
cpdef int fill_terminal_arcs(
    const int32_t[::1] tails,
    const int32_t[::1] heads,
    const Capacity[::1] capacities,
    const uint8_t[::1] role,
    int64_t[::1] flows,
) except -1
