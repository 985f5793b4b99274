cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.support.queue cimport Queue
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.journal cimport FLIP, MOVE, Journal, record
from cutwater.kernels.topologies.lattice cimport Lattice, Network
from cutwater.kernels.support.buffers cimport AHEAD, prefetch
from cutwater.kernels.topologies.neighbours cimport DEAD, NONE

cdef enum:
    # The sign of a label.
    FROM_EXCESS = 1
    TO_DEFICIT = -1
    FREE = 0

cdef struct Node:
    int32_t label
    int32_t parent  # The arc to it, or NONE in a root or an orphan.


@cython.final
cdef class Search:
    cdef int64_t[::1] excess
    cdef Node[::1] nodes
    cdef Queue from_excess, to_deficit, orphans, undrained, met
    cdef Journal journal
    cdef bint is_local
    cdef int32_t excess_depth, deficit_depth
    cdef StepCounter steps

    @cython.locals(label=int32_t)
    cdef void meet(self, int32_t node, int sign) noexcept nogil
    cdef void clear(self) noexcept nogil
    cdef inline int32_t depth(self, int sign) noexcept nogil
    cdef inline void activate(self, int32_t node, int sign) noexcept nogil
    cdef inline void orphan(self, int32_t node) noexcept nogil


@cython.locals(search=Search, least=int32_t)
cpdef bint solve(Network graph, int64_t[::1] excess, uint8_t[::1] side, StepCounter steps) except -1
cdef int plant(Search search, Network graph, uint8_t[::1] signs) except -1 nogil
@cython.locals(active=Queue, sign=int32_t)
cpdef bint reoptimise(
    Network graph, Search search, Journal journal, const int32_t[::1] roots, StepCounter steps
) except -1
cdef int grow_level(Search search, Network graph, Queue active, int sign) except -1 nogil
cdef inline int scan(Search search, Network graph, int32_t node, int sign) except -1 nogil
cdef int augment(Search search, Network graph, int32_t tail, int32_t arc) except -1 nogil
cdef inline int move(
    Search search, Network graph, int32_t node, int32_t arc, int64_t amount
) except -1 nogil
@cython.locals(least=int64_t)
cdef int64_t bottleneck(Search search, Network graph, int32_t node) noexcept nogil
@cython.locals(length=int64_t)
cdef int drain(Search search, Network graph, int32_t node, int sign) except -1 nogil
@cython.locals(sign=cython.int, lowest=int32_t, best=int32_t, is_better=cython.bint)
cdef int adopt(Search search, Network graph, int32_t node) except -1 nogil
cdef int orphan_children(Search search, Network graph, int32_t node, int32_t label) except -1 nogil
cdef bint leads_on(Network graph, int32_t node, int32_t arc, int sign) noexcept nogil
cdef int64_t tree_residual(Network graph, int32_t node, int32_t arc, int sign) noexcept nogil
