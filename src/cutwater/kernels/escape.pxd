cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from cutwater.kernels.layouts cimport DEAD, NONE
from cutwater.kernels.pulse cimport Pulse

cdef enum:
    # The fields of one entry in the list of jumps that carry flow.
    TAIL = 0
    HEAD = 1
    AMOUNT = 2
    NEXT_IN = 3
    NEXT_OUT = 4
    FIELDS = 5

cpdef enum:
    UNLIMITED = 0x7FFFFFFF

cdef uint8_t[64] BIT_POSITION
cdef uint64_t DE_BRUIJN


@cython.final
cdef class PillarFlow:
    cdef int32_t size
    cdef const int32_t[::1] offsets, run_starts
    cdef const uint32_t[::1] run_masks
    cdef const int32_t[::1] height
    cdef readonly int32_t[::1] demand, label
    cdef int32_t[::1] through, excess, inflow, outflow, queue, active, jumps
    cdef uint32_t[::1] pillars, unseen
    cdef Py_ssize_t front, back, jumps_end, reached
    cdef int32_t spare_jump
    cdef readonly int64_t delivered, lizards
    cdef readonly bint backward
    cdef Pulse pulse

    @cython.locals(supply=int64_t, room=int64_t)
    cpdef int load(self, const uint8_t[::1] lizards, const uint8_t[::1] exits) except -1
    cpdef int64_t solve(self) except -1
    cpdef int relabel_all(self) except -1 nogil
    cdef void link_outflows(self) noexcept nogil
    @cython.locals(bits=uint64_t, window=uint64_t)
    cdef inline Py_ssize_t reach_jumpers(self, int32_t cell, int32_t label, Py_ssize_t back) noexcept nogil
    cdef inline Py_ssize_t reach(self, int32_t node, int32_t label, Py_ssize_t back) noexcept nogil
    cdef inline int discharge_in(self, int32_t cell) except -1 nogil
    cdef inline int discharge_out(self, int32_t cell) except -1 nogil
    cdef inline void move(self, int32_t tail, int32_t head, int32_t amount) noexcept nogil
    cdef inline int add_jump(self, int32_t tail, int32_t head, int32_t amount) except -1 nogil
    cdef inline void take_back(self, int32_t jump, int32_t before, int32_t amount) noexcept nogil
    @cython.locals(longer=int32_t[::1])
    cdef int grow_jumps(self) except -1


cdef int32_t lowest_bit(uint64_t bits) noexcept nogil
