cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t

from cutwater.kernels.support.steps cimport BLOCK, StepCounter
from cutwater.kernels.support.buffers cimport AHEAD, prefetch
from cutwater.kernels.topologies.neighbours cimport NONE
from cutwater.kernels.topologies.terminals cimport Capacity, capacity_of, is_inner

cdef enum:
    # How many of a node's latest slots are searched for an opposite arc. More find more pairs
    # at nodes of high degree, and slow the build; 8 covers the usual grids.
    RECENT_SLOTS = 8
    # If every arc must find its opposite, one miss wastes the whole build. This covers meshes.
    RECENT_SLOTS_OF_PAIRS = 24

cdef struct Slot:
    int32_t head
    int32_t twin  # Twice the reverse slot, plus 1 while that has residual capacity.
    uint32_t low

cdef struct Span:
    int32_t first
    int32_t end

cdef int32_t[::1] NO_BITS


@cython.final
cdef class Residual:
    cdef Slot[::1] slots
    cdef int32_t[::1] high
    cdef Span[::1] spans
    cdef bint wide, paired, pairs_only
    cdef readonly int64_t ceiling

    cpdef Residual copy(self)
    @cython.locals(slot=int32_t)
    cpdef bint insert(
        self,
        const int32_t[::1] tails,
        const int32_t[::1] heads,
        const Capacity[::1] capacities,
        const uint8_t[::1] role,
        bint scattered,
        int32_t[::1] places,
    ) except -1
    @cython.locals(slots=int64_t, balanced=int64_t)
    cpdef make_room(self, const int32_t[::1] degrees, bint pairs_only)
    cdef inline bint is_full(self, int32_t node) noexcept nogil
    cdef inline bint has_empty_reverse(self, int32_t slot) noexcept nogil
    cdef inline int32_t empty_slot(self, int32_t tail, int32_t head) noexcept nogil
    cdef inline int32_t new_slot(self, int32_t tail, int32_t head) noexcept nogil
    cpdef int read_flows(
        self, const int32_t[::1] places, const Capacity[::1] capacities, int64_t[::1] flows
    ) except -1
    cpdef int push_flows(self, const int32_t[::1] places, const int64_t[::1] flows) except -1
    cpdef set_open(self, int32_t arc, bint is_open)

    cdef inline int32_t first(self, int32_t node) noexcept nogil:
        return self.spans[node].first

    cdef inline int32_t end(self, int32_t node) noexcept nogil:
        return self.spans[node].end

    cdef inline int32_t head(self, int32_t node, int32_t arc) noexcept nogil:
        return self.slots[arc].head

    cdef inline void expect(self, int32_t later, int32_t soon) noexcept nogil:
        prefetch(&self.spans[later])
        prefetch(&self.slots[self.spans[soon].first])
        prefetch(&self.slots[self.spans[soon].end])

    cdef inline int32_t reverse(self, int32_t arc) noexcept nogil:
        return self.slots[arc].twin >> 1

    cdef inline int64_t residual(self, int32_t node, int32_t arc) noexcept nogil:
        return self.slots[arc].low | (<int64_t>self.high[arc] << 32 if self.wide else 0)

    cdef inline int64_t both_ways(self, int32_t node, int32_t arc) noexcept nogil:
        return self.residual(node, arc) + self.residual(node, self.reverse(arc))

    cdef inline void expect_push(self, int32_t node, int32_t arc) noexcept nogil:
        prefetch(&self.slots[self.reverse(arc)])

    cdef inline bint is_open(self, int32_t node, int32_t arc) noexcept nogil:
        return self.residual(node, arc) != 0

    cdef inline bint is_open_back(self, int32_t node, int32_t arc) noexcept nogil:
        return self.slots[arc].twin & 1

    cdef inline void set_residual(self, int32_t arc, int64_t residual) noexcept nogil:
        self.slots[arc].low = <uint32_t>residual
        if self.wide:
            self.high[arc] = residual >> 32
        self.slots[self.reverse(arc)].twin = 2 * arc + (residual != 0)

    cdef inline void add(self, int32_t node, int32_t arc, int64_t amount) noexcept nogil:
        self.set_residual(arc, self.residual(node, arc) + amount)

    cdef inline void push(self, int32_t node, int32_t arc, int64_t amount) noexcept nogil:
        cdef int32_t back = self.reverse(arc)
        self.set_residual(arc, self.residual(node, arc) - amount)
        self.set_residual(back, self.residual(node, back) + amount)


cdef inline bint is_opposite(
    const int32_t[::1] tails, const int32_t[::1] heads, Py_ssize_t arc
) noexcept nogil
@cython.locals(graph=Residual)
cpdef Residual _copied(int64_t ceiling, spans, slots, high)
