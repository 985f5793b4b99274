cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.layouts cimport DEAD, LEFT, NONE, RIGHT, Adjacency, Stencil
from cutwater.kernels.pulse cimport Pulse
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

cdef int64_t INFINITE


@cython.final
cdef class Pseudoflow:
    cdef Node[::1] nodes
    cdef int32_t[::1] label, labelled, bucket, bucket_end
    cdef int64_t[::1] total
    cdef const uint8_t[::1] side
    cdef int32_t highest
    cdef readonly object records
    cdef Pulse pulse

    @cython.locals(stranded=int64_t)
    cpdef int64_t solve(self, Graph graph) except -1
    cdef int start(self, Graph graph) except -1 nogil
    cdef inline int32_t end(self, Graph graph, int32_t node) noexcept nogil
    cdef inline void enqueue(self, int32_t root) noexcept nogil
    cdef inline int process(self, Graph graph, int32_t root) except -1 nogil
    cdef inline int32_t find_merger(self, Graph graph, int32_t node, int32_t wanted) noexcept nogil
    cdef inline void relabel(self, Graph graph, int32_t node) noexcept nogil
    cdef inline int merge(self, Graph graph, int32_t node, int32_t arc) except -1 nogil
    cdef inline int push_to_root(self, Graph graph, int32_t node, int64_t excess) except -1 nogil
    cdef inline void attach(self, int32_t node, int32_t parent) noexcept nogil
    cdef inline void detach(self, int32_t node) noexcept nogil
    cdef inline void store(self, Graph graph, int32_t node) noexcept nogil
    cdef int retire(self, int32_t root) except -1 nogil
    @cython.locals(reached=uint8_t[::1], queue=int32_t[::1])
    cpdef source_side(self, Stencil graph)


cdef Py_ssize_t mark(
    uint8_t[::1] reached, int32_t[::1] queue, Py_ssize_t back, int32_t node
) noexcept nogil
