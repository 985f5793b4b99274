cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.neighbours cimport INNER

cdef enum:
    HAS_CRUMB = 2  # In has_fine. An entry with grains and no crumb has 1 there.


@cython.final
cdef class ExactFlows:
    cdef const int32_t[::1] tails, heads
    cdef const uint8_t[::1] role
    cdef int64_t[::1] whole, grains
    cdef uint8_t[::1] has_fine
    cdef list crumbs
    cdef object unit, grain
    cdef readonly int bits
    cdef readonly object wholes
    cdef Py_ssize_t arcs, held
    cdef bint mixed
    cdef StepCounter steps

    cpdef int send_each(self, const Py_ssize_t[::1] arcs, list amounts) except -1
    @cython.locals(one=int64_t, units=int64_t)
    cdef void carry(self, Py_ssize_t entry, bint has_crumb) noexcept nogil
    cdef bint is_fine_less(self, Py_ssize_t one, Py_ssize_t other) except -1 nogil
    @cython.locals(has_crumb=bint)
    cdef int add_fine(self, Py_ssize_t entry, int sign) except -1 nogil
    @cython.locals(has_crumb=bint)
    cdef int hold_fine(self, Py_ssize_t entry, int sign) except -1 nogil
    cdef object amount_held(self)

    cdef inline Py_ssize_t excess(self, int32_t node) noexcept nogil:
        return self.arcs + node

    cdef inline bint is_fine(self, Py_ssize_t entry) noexcept nogil:
        return self.mixed and self.has_fine[entry] != 0

    cdef inline int sign(self, Py_ssize_t entry) noexcept nogil:
        if self.whole[entry]:
            return 1 if self.whole[entry] > 0 else -1
        return self.is_fine(entry)

    cdef inline bint is_less(self, Py_ssize_t one, Py_ssize_t other) except -1 nogil:
        if self.whole[one] != self.whole[other]:
            return self.whole[one] < self.whole[other]
        return self.is_fine(other) and self.is_fine_less(one, other)

    cdef inline void hold_whole(self, int64_t units) noexcept nogil:
        self.whole[self.held], self.has_fine[self.held] = units, False

    cdef inline int hold(self, Py_ssize_t entry, int sign) except -1 nogil:
        self.hold_whole(sign * self.whole[entry])
        return self.hold_fine(entry, sign) if self.is_fine(entry) else 0

    cdef inline int add(self, Py_ssize_t entry, int sign) except -1 nogil:
        self.whole[entry] += sign * self.whole[self.held]
        return self.add_fine(entry, sign) if self.is_fine(self.held) else 0

    cdef inline int send(self, int32_t arc, int sign) except -1 nogil:
        if self.role[self.tails[arc]] == INNER:
            self.add(self.excess(self.tails[arc]), -sign)
        if self.role[self.heads[arc]] == INNER:
            self.add(self.excess(self.heads[arc]), sign)
        return self.add(arc, sign)
