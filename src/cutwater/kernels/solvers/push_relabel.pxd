cimport cython
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.lattice cimport Network
from cutwater.kernels.support.buffers cimport AHEAD
from cutwater.kernels.topologies.neighbours cimport DEAD, NONE

cdef enum:
    # What a visit to a node costs beside its arcs, which weighs relabels against searches. From
    # half to twice as many searches measure alike on the benchmark's networks.
    STEPS_PER_NODE = 4
    # About what it costs to start a search, and so the least work between two.
    LEAST_STEPS = 100


@cython.final
cdef class Labels:
    cdef int64_t[::1] excess
    cdef int32_t[::1] label, current, after, bucket, labelled, queue, order, depth
    cdef Py_ssize_t highest, measured, live, lowest_push, steps_to_search
    cdef StepCounter steps

    cdef inline void activate(self, int32_t node) noexcept nogil
    cdef inline void set_label(self, int32_t node, int32_t label) noexcept nogil
    cdef inline void kill(self, int32_t node) noexcept nogil
    @cython.locals(count=Py_ssize_t)
    cdef Py_ssize_t empty_buckets(self, int32_t above) noexcept nogil
    @cython.locals(count=Py_ssize_t, place=Py_ssize_t)
    cdef Py_ssize_t queue_level(self, int32_t level) noexcept nogil


@cython.locals(labels=Labels)
cpdef bint solve(Network graph, int64_t[::1] excess, StepCounter steps) except -1
@cython.locals(front=Py_ssize_t, back=Py_ssize_t, work=Py_ssize_t, unfound=Py_ssize_t, level=int32_t)
cdef int search(Labels labels, Network graph) except -1 nogil
@cython.locals(start=Py_ssize_t, end=Py_ssize_t)
cdef Py_ssize_t pass_over(
    Labels labels, Network graph, Py_ssize_t found, int32_t least
) except -1 nogil
cdef void restart(Labels labels, Network graph, int32_t node, int32_t label) noexcept nogil
cdef int discharge(Labels labels, Network graph, int32_t node) except -1 nogil
@cython.locals(lowest=int32_t, best=int32_t)
cdef int32_t relabel(Labels labels, Network graph, int32_t node) noexcept nogil
@cython.locals(front=Py_ssize_t, back=Py_ssize_t)
cdef int retire(Labels labels, Network graph, int32_t node) except -1 nogil
