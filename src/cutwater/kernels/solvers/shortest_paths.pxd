cimport cython
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.buffers cimport prefetch
from cutwater.kernels.support.heap cimport Heap
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.neighbours cimport NONE, unlimited
from cutwater.kernels.topologies.priced cimport OPEN, OPEN_BACK, Priced

cdef enum:
    # The steps that a search takes before it starts on the second ball. Most need no more.
    HEAD_START = 200
    NODES_PER_BLOCK = 512  # From 8 up to this measure alike.
    SCATTER = 1_000_000_007  # A prime above any count of blocks.


@cython.final
cdef class Ball:
    cdef int64_t[::1] distance
    cdef int32_t[::1] via, found, level
    cdef Heap heap
    cdef Py_ssize_t count, waiting
    cdef int64_t sign, radius, work

    @cython.locals(is_new=cython.bint)
    cdef inline void reach(self, int32_t node, int64_t distance, int32_t via) noexcept nogil
    cdef inline int64_t next_distance(self) noexcept nogil
    cdef inline int32_t take(self) noexcept nogil
    cdef void close(self, Priced graph, int64_t radius) noexcept nogil


@cython.final
cdef class Paths:
    cdef Priced graph
    cdef Ball near, far
    cdef int32_t[::1] deficits
    cdef Py_ssize_t lacking
    cdef int64_t shortest, drift
    cdef int32_t meeting
    cdef StepCounter steps

    cdef void find_deficits(self) noexcept nogil
    @cython.locals(turn=int64_t, blocks=int64_t, first=int64_t)
    cpdef bint solve(self, StepCounter steps) except -1
    @cython.locals(count=Py_ssize_t, index=Py_ssize_t)
    cpdef int gather(self) except -1
    cdef inline bint must_stop(self) noexcept nogil
    @cython.locals(started=Py_ssize_t, ahead=int64_t, behind=int64_t)
    cdef int search(self, int32_t start) except -1 nogil
    @cython.locals(further=int64_t, rest=int64_t, wanted=int32_t)
    cdef inline int scan(self, Ball ball, Ball other, int32_t node, int64_t sign) except -1 nogil
    @cython.locals(amount=int64_t, node=int32_t, slot=int32_t)
    cdef void augment(self, int32_t start) noexcept nogil
