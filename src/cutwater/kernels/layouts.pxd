cimport cython
from libc.stdint cimport int32_t

from cutwater.kernels.pulse cimport Pulse

cdef extern from *:
    # A hint that an address will soon be read. It never faults.
    void prefetch "__builtin_prefetch"(const void* address) noexcept nogil

cpdef enum:
    NONE = -1
    # The side of a node in a bipartite graph.
    ABSENT = 0
    LEFT = 1
    RIGHT = 2
    SETTLED = 8  # Added to a side once a reduction has decided the node's mate.
    # The role of a node in a network.
    INNER = 0
    SOURCE = 1
    SINK = 2
    # The label of a node that can reach no deficit. It is above every other label.
    DEAD = 0x7F7F7F7F
    # How many items ahead a loop asks for the memory that it will need.
    AHEAD = 16


@cython.final
cdef class Stencil:
    cdef const int32_t[::1] offsets
    cdef int32_t degree

    cdef inline int32_t first(self, int32_t node) noexcept nogil:
        return 0

    cdef inline int32_t end(self, int32_t node) noexcept nogil:
        return self.degree

    cdef inline int32_t head(self, int32_t node, int32_t arc) noexcept nogil:
        return node + self.offsets[arc]

    cdef inline void expect(self, int32_t later, int32_t soon) noexcept nogil:
        pass


@cython.final
cdef class Adjacency:
    cdef const int32_t[::1] starts
    cdef const int32_t[::1] heads

    cdef inline int32_t first(self, int32_t node) noexcept nogil:
        return self.starts[node]

    cdef inline int32_t end(self, int32_t node) noexcept nogil:
        return self.starts[node + 1]

    cdef inline int32_t head(self, int32_t node, int32_t arc) noexcept nogil:
        return self.heads[arc]

    cdef inline void expect(self, int32_t later, int32_t soon) noexcept nogil:
        prefetch(&self.starts[later])
        prefetch(&self.heads[self.starts[soon]])


ctypedef fused Layout:
    Stencil
    Adjacency


cdef inline void append(
    int32_t[::1] starts, int32_t[::1] heads, int32_t tail, int32_t head
) noexcept nogil:
    # starts[tail + 1] is the tail's cursor, and so ends as the start of the next node.
    heads[starts[tail + 1]] = head
    starts[tail + 1] += 1


cdef inline void expect_append(
    int32_t[::1] starts, int32_t[::1] heads, int32_t later, int32_t soon
) noexcept nogil:
    prefetch(&starts[later + 1])
    prefetch(&heads[starts[soon + 1]])


@cython.locals(starts=int32_t[::1], grouped=int32_t[::1])
cpdef Adjacency group(Py_ssize_t nodes, const int32_t[::1] tails, const int32_t[::1] heads)
