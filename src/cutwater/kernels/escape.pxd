cimport cython
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint8_t, uint32_t, uint64_t

from cutwater.kernels.bits cimport lowest_bit
from cutwater.kernels.layouts cimport DEAD, NONE
from cutwater.kernels.pulse cimport Pulse
from cutwater.kernels.scans cimport count, fill, find_all

cdef enum:
    # The fields of one entry in the list of jumps that carry flow.
    TAIL = 0
    HEAD = 1
    AMOUNT = 2
    NEXT_IN = 3
    NEXT_OUT = 4
    FIELDS = 5
    # When to search.
    DENSE = 40
    RELABEL_SHARE = 5
    SPELL_SHARE = 32
    RELABELS_PER_LIZARD = 50


@cython.final
cdef class PillarFlow:
    cdef Py_ssize_t size, front, back, jumps_end, spare_jump, target_count
    cdef const int32_t[::1] height, offsets
    cdef const int64_t[::1] runs
    cdef readonly uint8_t[::1] demand
    cdef readonly int32_t[::1] label, through
    cdef int32_t[::1] excess, inflow, outflow, queue, active, targets, jumps
    cdef uint32_t[::1] pillars, unseen
    cdef readonly int64_t delivered, lizards
    cdef readonly bint backward
    cdef int64_t relabels_left
    cdef Pulse pulse

    @cython.locals(supply=int64_t, room=int64_t, standing=uint8_t)
    cpdef int load(self, uint8_t[::1] lizards, uint8_t[::1] exits) except -1
    @cython.locals(bits=uint32_t, standing=uint32_t)
    cdef void mark_pillars(self) noexcept nogil
    cpdef int64_t solve(self, bint estimated) except -1
    cdef int discharge_while_it_pays(self) except -1 nogil
    cdef int discharge_some(self, int64_t relabels) except -1 nogil
    @cython.locals(back=Py_ssize_t)
    cpdef Py_ssize_t relabel_all(self) except -1 nogil
    @cython.locals(window=uint64_t, jumpers=uint64_t)
    cdef inline Py_ssize_t reach_jumpers(
        self, int32_t cell, int32_t label, Py_ssize_t back
    ) noexcept nogil
    cdef int link_outflows(self) except -1 nogil
    @cython.locals(bit=uint32_t)
    cdef inline Py_ssize_t reach_out(self, int32_t cell, int32_t label, Py_ssize_t back) noexcept nogil
    cdef inline Py_ssize_t reach_in(self, int32_t cell, int32_t label, Py_ssize_t back) noexcept nogil
    cdef inline int32_t push_in(self, int32_t cell) noexcept nogil
    @cython.locals(lowest=int32_t, best=int32_t)
    cdef inline int32_t push_out(self, int32_t cell) except -2 nogil
    @cython.locals(relabelled=cython.int)
    cdef inline int32_t move(self, int32_t tail, int32_t head, int32_t amount) noexcept nogil
    cdef inline void enqueue(self, int32_t node) noexcept nogil
    cdef inline int add_jump(self, int32_t tail, int32_t head, int32_t amount) except -1 nogil
    cdef inline void take_back(self, int32_t jump, int32_t before, int32_t amount) noexcept nogil
    @cython.locals(longer=int32_t[::1])
    cdef int grow_jumps(self) except -1
