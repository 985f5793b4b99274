cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.support.buffers cimport prefetch
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.forest cimport Forest, Graph, Node
from cutwater.kernels.topologies.neighbours cimport DEAD, NONE

# These set how fast the budget is spent, and so when another solver takes over.
cdef enum:
    # A visit to a node takes about as long as scanning this many arcs.
    STEPS_PER_NODE = 4
    # A push along a tree path is in a long walk if the path is already this long. Images, GENRMF
    # and level graphs have under one such push for each node. Hard shapes have up to thousands.
    LONG_WALK = 256
    # Each such push counts as this many steps, so the budget allows two for each node and arc.
    # Allowing only one made the solver give up too soon on time-expanded networks.
    LONG_WALK_PENALTY = 400


@cython.final
cdef class Labels:
    cdef Forest forest
    cdef Node[::1] nodes
    cdef int32_t[::1] label, labelled, bucket
    cdef Py_ssize_t highest
    cdef StepCounter steps

    cdef inline void add_strong_root(self, int32_t root) noexcept nogil
    cdef inline int32_t take_strong_root(self, Py_ssize_t label) noexcept nogil
    cdef inline int32_t first_labelled(self, int32_t child, int32_t label) noexcept nogil
    cdef inline void count_walk(self, int64_t length) noexcept nogil
    cdef int retire(self, int32_t root) except -1 nogil


# Functions, as Cython would call a method with a fused argument through a pointer.
@cython.locals(labels=Labels, rising=cython.bint)
cpdef bint solve(
    Graph graph, Forest forest, uint8_t[::1] side, bint in_waves, StepCounter steps
) except -1
cdef int start(Labels labels, Graph graph) except -1 nogil
@cython.locals(relabelled=int32_t, work=int64_t)
cdef inline int process_root(Labels labels, Graph graph, int32_t root) except -1 nogil
cdef inline int32_t find_merger(
    Labels labels, Graph graph, int32_t node, int32_t wanted
) noexcept nogil
cdef inline void merge(Labels labels, Graph graph, int32_t node, int32_t arc) noexcept nogil
cdef inline void push_to_root(
    Labels labels, Graph graph, int32_t node, int64_t excess
) noexcept nogil
cdef inline void split(Labels labels, Graph graph, int32_t node, int64_t excess) noexcept nogil
cdef inline void store(Labels labels, Graph graph, int32_t node) noexcept nogil
