cimport cython
from libc.stdint cimport int16_t, int64_t, uint32_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.lattice cimport Lattice

cdef enum:
    # A sum or a difference of two such numbers fits 16 bits.
    MOST = 16383
    # A band has about this many links, so that it stays in the nearest cache for all of them.
    BAND = 4096
    SHORTEST_BAND = 512

ctypedef fused Room:
    uint32_t
    int64_t


cdef inline int16_t units_of(Room residual, int shift) noexcept nogil:
    if Room is int64_t:
        return <int16_t>min(residual >> shift, <Room>MOST)
    else:
        # x86-64 vectorises this only in 32 bits. It takes two shifts, as `shift` may exceed 31.
        return <int16_t>min(residual >> (shift >> 1) >> (shift - (shift >> 1)), <Room>MOST)


cdef inline Py_ssize_t place(Py_ssize_t half, Py_ssize_t node) noexcept nogil:
    # Where a node is stored, if the even nodes come first and the odd nodes start at ``half``.
    return (node >> 1) + (node & 1) * half


cdef inline Py_ssize_t step_of(Lattice graph, Py_ssize_t link) noexcept nogil:
    return graph.offsets[graph.degree // 2 + link]


@cython.final
cdef class Balancer:
    cdef Lattice graph
    cdef int64_t[::1] excess
    cdef int16_t[::1] level
    cdef int16_t[:, ::1] room, width
    cdef Py_ssize_t links, half
    cdef int shift

    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, band=Py_ssize_t)
    cpdef int run(self, Room[:, ::1] table, Py_ssize_t passes, StepCounter steps) except -1


@cython.locals(ahead=Room, behind=Room, units=int16_t)
cdef void copy_in(
    Balancer coarse, Room[:, ::1] table, Py_ssize_t link, Py_ssize_t node, Py_ssize_t count
) noexcept nogil
@cython.locals(one=int16_t, other=int16_t, most=int16_t, least=int16_t, flow=int16_t)
cdef void even_out(Balancer coarse, Py_ssize_t link, Py_ssize_t node, Py_ssize_t count) noexcept nogil
@cython.locals(ahead=int64_t, behind=int64_t, flow=int64_t)
cdef void push(
    Balancer coarse, Room[:, ::1] table, Py_ssize_t link, Py_ssize_t node, Py_ssize_t count
) noexcept nogil
