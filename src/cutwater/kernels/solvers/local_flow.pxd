cimport cython
from libc.stdint cimport int32_t, uint8_t

from cutwater.kernels.support.exact_array cimport ExactArray
from cutwater.kernels.support.grouping cimport root_of, unite
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.edge_graph cimport EdgeGraph
from cutwater.kernels.topologies.neighbours cimport NONE

cdef enum:
    UNSEEN = 0
    # The level of a sink that the search has met, and of a node that leads to none.
    MET = -1
    SPENT = -2
    # The nodes in a ball. On street maps, 10 and 60 are no better.
    BALL = 24
    # A search that has enough leaves a node of high degree after this many more neighbours.
    LONG_SCAN = 64
    # A flow turns to scaling after this many searches of all that it can reach.
    FULL_SEARCHES = 4


@cython.final
cdef class LocalFlow:
    cdef EdgeGraph graph
    cdef StepCounter steps
    cdef int32_t[:] current, stop
    cdef int32_t[::1] level, queue, path, group, ball
    cdef uint8_t[::1] is_in_ball
    cdef ExactArray offered, left, least_residual
    cdef Py_ssize_t seen, ball_size, full_searches
    cdef int32_t sink, sinks
    cdef bint is_scaling, used_other_sinks

    cdef inline int32_t group_of(self, int32_t node) noexcept nogil
    cdef void unite(self, int32_t node, int32_t other) noexcept nogil
    cdef void aim_at_node(self, int32_t sink) noexcept nogil
    cdef void aim_at_group(self, int32_t sink) noexcept nogil
    @cython.locals(front=Py_ssize_t, is_small=cython.bint)
    cdef void aim_out_of_ball(self, int32_t centre, int32_t sink) noexcept nogil
    cdef inline bint is_sink(self, int32_t node) noexcept nogil
    cdef inline bint is_wide_enough(self, int32_t slot) except -1 nogil
    @cython.locals(least=Py_ssize_t)
    cdef bint send(self, int32_t source, ExactArray amounts, Py_ssize_t at) except -1 nogil
    @cython.locals(widest=int32_t, leads_on=cython.bint)
    cdef bint admit_narrower_arcs(self) except -1 nogil
    @cython.locals(
        front=Py_ssize_t, seen=Py_ssize_t, has_met=cython.bint, slot=int32_t, stop=int32_t,
        onward=int32_t, is_new=cython.bint,
    )
    cdef bint search(self, int32_t source, Py_ssize_t least) except -1 nogil
    @cython.locals(slot=int32_t, onward=int32_t, leads_on=cython.bint)
    cdef inline int32_t next_slot(self, int32_t node) except -2 nogil
    @cython.locals(node=int32_t, slot=int32_t, depth=Py_ssize_t, has_more=cython.bint)
    cdef int block(self, int32_t source) except -1 nogil
    cdef inline bint pass_on(self, int32_t slot, Py_ssize_t depth) except -1 nogil
