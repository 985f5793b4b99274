cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from cutwater.kernels.layouts cimport AHEAD, NONE, prefetch
from cutwater.kernels.pulse cimport Pulse
from cutwater.kernels.survey cimport Capacity, is_inner

cdef enum:
    RECENT = 8

cdef struct Arc:
    int32_t head
    int32_t reverse
    uint32_t low

cdef struct Span:
    int32_t first
    int32_t end


@cython.final
cdef class Residual:
    cdef Arc[::1] arcs
    cdef int32_t[::1] high
    cdef Span[::1] spans
    cdef bint wide, share_pairs
    cdef int64_t ceiling

    @cython.locals(
        out_degree=int32_t[::1], in_degree=int32_t[::1], slots=int64_t, balanced=int64_t
    )
    cdef int make_room(self, survey) except -1
    @cython.locals(twin=Residual)
    cpdef Residual copy(self)
    cpdef int insert(
        self,
        const int32_t[::1] tails,
        const int32_t[::1] heads,
        const Capacity[::1] capacities,
        const uint8_t[::1] role,
        int32_t[::1] slots,
    ) except -1
    cdef inline int32_t slot_for(self, int32_t tail, int32_t head) noexcept nogil
    cpdef int read_flows(
        self, const int32_t[::1] slots, const Capacity[::1] capacities, int64_t[::1] flows
    ) except -1
    cpdef int push_flows(self, const int32_t[::1] slots, const int64_t[::1] flows) except -1
    @cython.locals(queue=int32_t[::1], back=Py_ssize_t)
    cpdef int reach(
        self, uint8_t[::1] reached, bint forward, int64_t above, int32_t[::1] distance
    ) except -1

    cdef inline int32_t first(self, int32_t node) noexcept nogil:
        return self.spans[node].first

    cdef inline int32_t end(self, int32_t node) noexcept nogil:
        return self.spans[node].end

    cdef inline int32_t head(self, int32_t node, int32_t arc) noexcept nogil:
        return self.arcs[arc].head

    cdef inline void expect(self, int32_t later, int32_t soon) noexcept nogil:
        prefetch(&self.spans[later])
        prefetch(&self.arcs[self.spans[soon].first])
        prefetch(&self.arcs[self.spans[soon].end])

    cdef inline int32_t reverse(self, int32_t arc) noexcept nogil:
        return self.arcs[arc].reverse

    cdef inline int64_t residual(self, int32_t arc) noexcept nogil:
        return self.arcs[arc].low | (<int64_t>self.high[arc] << 32 if self.wide else 0)

    cdef inline int64_t both_ways(self, int32_t arc) noexcept nogil:
        return self.residual(arc) + self.residual(self.reverse(arc))

    cdef inline void set_residual(self, int32_t arc, int64_t residual) noexcept nogil:
        self.arcs[arc].low = <uint32_t>residual
        if self.wide:
            self.high[arc] = residual >> 32

    cdef inline void push(self, int32_t arc, int64_t amount) noexcept nogil:
        self.set_residual(arc, self.residual(arc) - amount)
        self.set_residual(self.reverse(arc), self.residual(self.reverse(arc)) + amount)
