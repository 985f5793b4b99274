cimport cython
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.buffers cimport prefetch
from cutwater.kernels.support.queue cimport Queue
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.neighbours cimport DEAD, NONE, unlimited

from cutwater.kernels.topologies.priced cimport OPEN, OPEN_BACK, Priced

cdef enum:
    # A search counts no arc as longer than this, so its buckets can go round in a ring.
    BUCKETS = 1024
    # The arcs of one augmentation. From 2 to 8 measure alike, and 1 takes a third longer.
    LONGEST_PATH = 4
    # So many arcs are looked at together, with no branch. It is above most degrees.
    CHUNK = 32

cdef struct Link:
    int32_t after
    int32_t before


@cython.final
cdef class Scaling:
    cdef Priced graph
    cdef Link[::1] links
    cdef int32_t[::1] starts, current, rank, path
    cdef int64_t[::1] prices, excess
    cdef Queue active
    cdef StepCounter steps
    cdef int64_t relabels, epsilon, bits

    cpdef bint refine(self, int bits, StepCounter steps) except -1
    @cython.locals(
        length=int32_t, least=int64_t, slot=int32_t, best=int32_t, at=int32_t, stop=int32_t, node=int32_t
    )
    cdef int augment(self, int32_t start) except -1 nogil
    @cython.locals(
        waiting=Py_ssize_t, listed=Py_ssize_t, level=int32_t, further=int32_t, nodes=int32_t, node=int32_t
    )
    cdef int update_prices(self) except -1 nogil
    cdef inline void enlist(self, int32_t node, int32_t rank) noexcept nogil
    cdef inline void unlist(self, int32_t node) noexcept nogil
