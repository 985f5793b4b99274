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


@cython.final
cdef class Labels:
    cdef int64_t[::1] excess
    cdef int32_t[::1] label, current, after, bucket, labelled, queue
    cdef Py_ssize_t highest, deepest, steps_to_search
    cdef StepCounter steps

    cdef inline void activate(self, int32_t node) noexcept nogil


@cython.locals(labels=Labels)
cpdef bint solve(Network graph, int64_t[::1] excess, StepCounter steps) except -1
@cython.locals(front=Py_ssize_t, back=Py_ssize_t, work=Py_ssize_t)
cdef int relabel_all(Labels labels, Network graph) except -1 nogil
cdef int discharge(Labels labels, Network graph, int32_t node) except -1 nogil
@cython.locals(lowest=int32_t, best=int32_t)
cdef int32_t relabel(Labels labels, Network graph, int32_t node) noexcept nogil
@cython.locals(front=Py_ssize_t, back=Py_ssize_t)
cdef int retire(Labels labels, Network graph, int32_t node) except -1 nogil
