cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.layouts cimport DEAD, LEFT, NONE, RIGHT, Adjacency, Stencil, prefetch
from cutwater.kernels.pulse cimport STEPS_PER_BEAT, Pulse
from cutwater.kernels.residual cimport Residual

ctypedef fused Graph:
    Stencil
    Adjacency
    Residual

cdef struct Node:
    int64_t amount
    int32_t parent
    int32_t child
    int32_t after
    int32_t before
    int32_t current
    int32_t link

cdef enum:
    LOCAL_PATH = 32

cdef int64_t INFINITE


@cython.final
cdef class Pseudoflow:
    cdef Node[::1] nodes
    cdef readonly int32_t[::1] label
    cdef int32_t[::1] labelled, bucket
    cdef const uint8_t[::1] side
    cdef int32_t highest, lowest_bucket
    cdef bint planted, in_waves
    cdef int64_t credit, steps_left
    cdef readonly int64_t stranded
    cdef readonly object records
    cdef Pulse pulse

    @cython.locals(rising=cython.bint)
    cpdef bint solve(self, Graph graph, int64_t most_steps) except -1
    @cython.locals(reached=uint8_t[::1], queue=int32_t[::1], with_arcs=uint8_t)
    cpdef reach(self, Stencil graph, bint forward, int64_t above)


# Functions, as Cython would call a method with a fused argument through a pointer.
@cython.locals(terminals=Py_ssize_t, present=Py_ssize_t)
cdef int choose_order(Pseudoflow forest, Graph graph) except -1 nogil
cdef int plant(Pseudoflow forest, Graph graph) except -1 nogil
cdef int32_t arcs_end(Pseudoflow forest, Graph graph, int32_t node) noexcept nogil
cdef void enqueue(Pseudoflow forest, int32_t root) noexcept nogil
@cython.locals(steps=int64_t)
cdef int process(Pseudoflow forest, Graph graph, int32_t root) except -1 nogil
@cython.locals(admissible=cython.int)
cdef int32_t find_merger(Pseudoflow forest, Graph graph, int32_t node, int32_t wanted) noexcept nogil
cdef void merge(Pseudoflow forest, Graph graph, int32_t node, int32_t arc) noexcept nogil
cdef int32_t push_to_root(Pseudoflow forest, Graph graph, int32_t node, int64_t excess) noexcept nogil
cdef void attach(Pseudoflow forest, int32_t node, int32_t parent) noexcept nogil
cdef void detach(Pseudoflow forest, int32_t node) noexcept nogil
cdef void store(Pseudoflow forest, Graph graph, int32_t node) noexcept nogil
cdef int retire(Pseudoflow forest, int32_t root) except -1 nogil
cdef int64_t tree_residual(Pseudoflow forest, int32_t node, bint upward) noexcept nogil

cdef Py_ssize_t mark(
    uint8_t[::1] reached, int32_t[::1] queue, Py_ssize_t back, int32_t node
) noexcept nogil
