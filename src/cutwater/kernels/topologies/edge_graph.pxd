cimport cython
from libc.stdint cimport int32_t, uint8_t

from cutwater.kernels.support.exact_array cimport ExactArray


@cython.final
cdef class EdgeGraph:
    cdef int32_t[:] starts, ends
    cdef int32_t[::1] heads, twin, touched, link, edges
    cdef uint8_t[::1] is_open, is_touched
    cdef readonly ExactArray residuals, kept
    cdef readonly Py_ssize_t nodes, most_nodes, slots
    cdef Py_ssize_t changed

    @cython.locals(cursors=int32_t[::1], slot=int32_t, back=int32_t)
    cdef int lay_out(self, const int32_t[::1] tails, const int32_t[::1] heads) except -1
    @cython.locals(totals=ExactArray)
    cpdef ExactArray degrees(self)
    cdef int push(self, int32_t slot, ExactArray amounts, Py_ssize_t at) except -1 nogil
    cdef int undo(self) except -1 nogil
    cdef int keep(self) except -1 nogil
    cdef inline int restore(self, int32_t slot) except -1 nogil
    @cython.locals(crossing=Py_ssize_t, for_side=int32_t, node=int32_t, slot=int32_t)
    cdef int32_t separate(
        self, int32_t[::1] side, Py_ssize_t count, uint8_t[::1] is_inside
    ) except -1 nogil
    @cython.locals(link=int32_t)
    cdef int redirect(self, int32_t node, int32_t slot, int32_t stand_in) except -1 nogil
    @cython.locals(last=int32_t)
    cdef int remove(self, int32_t node, int32_t slot) except -1 nogil
