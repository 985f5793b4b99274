cimport cython
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.buffers cimport AHEAD, prefetch
from cutwater.kernels.support.steps cimport StepCounter

cdef enum:
    OPEN = 1
    OPEN_BACK = 2

cdef struct Slot:
    int64_t cost
    int32_t head
    int32_t state  # OPEN and OPEN_BACK, as it and its reverse have any residual.

cdef struct Pipe:
    int64_t residual
    int32_t twin


@cython.final
cdef class Priced:
    cdef Slot[::1] slots
    cdef Pipe[::1] pipes
    cdef int32_t[::1] starts, places
    cdef int64_t[::1] prices, excess, stranded
    cdef readonly Py_ssize_t senders, takers

    @cython.locals(total=int64_t, senders=Py_ssize_t, takers=Py_ssize_t)
    cpdef int64_t count_excess(self) except -1
    @cython.locals(slot=int32_t, back=int32_t, is_open=int32_t)
    cpdef int insert(
        self,
        const int32_t[::1] tails,
        const int32_t[::1] heads,
        const int64_t[::1] costs,
        const int64_t[::1] capacities,
    ) except -1
    cpdef int fill_negative_arcs(self) except -1
    @cython.locals(factor=int64_t, slot=Py_ssize_t)
    cpdef int shift_left(self, int bits) except -1
    @cython.locals(is_stranded=cython.bint)
    cpdef bint read(self, int64_t[::1] flows, int bits) except -1

    cdef inline void push(self, int32_t tail, int32_t slot, int64_t amount) noexcept nogil:
        cdef int32_t twin = self.pipes[slot].twin
        cdef int64_t left = self.pipes[slot].residual - amount
        self.pipes[slot].residual = left
        self.pipes[twin].residual += amount
        self.slots[slot].state = OPEN_BACK | (left > 0)
        self.slots[twin].state = OPEN | (left > 0) << 1
        self.excess[tail] -= amount
        self.excess[self.slots[slot].head] += amount

    cdef inline void strand(self, int32_t node) noexcept nogil:
        self.stranded[node] += self.excess[node]
        self.excess[node] = 0
