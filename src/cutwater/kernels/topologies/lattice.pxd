cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from cutwater.kernels.support.buffers cimport prefetch
from cutwater.kernels.support.steps cimport BLOCK, StepCounter
from cutwater.kernels.topologies.residual cimport Residual
from cutwater.kernels.topologies.terminals cimport Capacity, capacity_of, is_inner


@cython.final
cdef class Lattice:
    cdef const int32_t[::1] offsets
    cdef uint32_t[::1] narrow
    cdef int64_t[::1] broad
    cdef int32_t[::1] direction
    cdef Py_ssize_t degree
    cdef readonly Py_ssize_t margin
    cdef bint wide
    cdef readonly int64_t ceiling

    cpdef bint insert(
        self,
        const int32_t[::1] tails,
        const int32_t[::1] heads,
        const Capacity[::1] capacities,
        const uint8_t[::1] role,
    ) except -1
    cpdef int push_flows(
        self,
        const int32_t[::1] tails,
        const int32_t[::1] heads,
        const uint8_t[::1] role,
        const int64_t[::1] flows,
    ) except -1
    cpdef int read_flows(
        self,
        const int32_t[::1] tails,
        const int32_t[::1] heads,
        const Capacity[::1] capacities,
        const uint8_t[::1] role,
        int64_t[::1] flows,
    ) except -1
    cdef void mark_border(self, const uint8_t[::1] kinds, uint8_t[::1] border) noexcept nogil
    cdef inline int32_t arc_between(self, int32_t tail, int32_t head) noexcept nogil

    cdef inline int32_t first(self, int32_t node) noexcept nogil:
        return 0

    cdef inline int32_t end(self, int32_t node) noexcept nogil:
        return self.degree

    cdef inline int32_t head(self, int32_t node, int32_t arc) noexcept nogil:
        return node + self.offsets[arc]

    cdef inline void expect(self, int32_t later, int32_t soon) noexcept nogil:
        if self.wide:
            prefetch(&self.broad[soon * self.degree])
        else:
            prefetch(&self.narrow[soon * self.degree])

    cdef inline int32_t reverse(self, int32_t arc) noexcept nogil:
        return self.degree - 1 - arc

    cdef inline int64_t residual(self, int32_t node, int32_t arc) noexcept nogil:
        if self.wide:
            return self.broad[node * self.degree + arc]
        return self.narrow[node * self.degree + arc]

    cdef inline int64_t both_ways(self, int32_t node, int32_t arc) noexcept nogil:
        return self.residual(node, arc) + self.residual(self.head(node, arc), self.reverse(arc))

    cdef inline void expect_push(self, int32_t node, int32_t arc) noexcept nogil:
        self.expect(node, self.head(node, arc))

    cdef inline bint is_open(self, int32_t node, int32_t arc) noexcept nogil:
        return self.residual(node, arc) != 0

    cdef inline bint is_open_back(self, int32_t node, int32_t arc) noexcept nogil:
        return self.is_open(self.head(node, arc), self.reverse(arc))

    cdef inline void set_residual(self, int32_t node, int32_t arc, int64_t residual) noexcept nogil:
        if self.wide:
            self.broad[node * self.degree + arc] = residual
        else:
            self.narrow[node * self.degree + arc] = residual

    cdef inline void add(self, int32_t node, int32_t arc, int64_t amount) noexcept nogil:
        if self.wide:
            self.broad[node * self.degree + arc] += amount
        else:
            self.narrow[node * self.degree + arc] = self.narrow[node * self.degree + arc] + amount

    cdef inline void push(self, int32_t node, int32_t arc, int64_t amount) noexcept nogil:
        self.add(node, arc, -amount)
        self.add(self.head(node, arc), self.reverse(arc), amount)


ctypedef fused Network:
    Residual
    Lattice


cdef inline void set_pair(
    Network graph, int32_t node, int32_t arc, int64_t ahead, int64_t back
) noexcept nogil:
    # Sets the residuals of an arc and of its reverse.
    if Network is Lattice:
        graph.set_residual(node, arc, ahead)
        graph.set_residual(graph.head(node, arc), graph.reverse(arc), back)
    else:
        graph.set_residual(arc, ahead)
        graph.set_residual(graph.reverse(arc), back)


cdef inline int32_t first_ahead(Network graph, int32_t node) noexcept nogil:
    # The first arc to a later node, where each node's arcs go in the order of their heads.
    cdef int32_t arc = graph.first(node)
    if Network is Lattice:
        arc = graph.degree >> 1
    else:
        while arc < graph.end(node) and graph.head(node, arc) < node:
            arc += 1
    return arc
