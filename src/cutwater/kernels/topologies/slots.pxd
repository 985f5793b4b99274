cimport cython
from libc.math cimport frexp
from libc.stdint cimport int64_t

from cutwater.kernels.support.arena cimport address_of

cdef struct Slot:
    int64_t address, kind, height, cols, is_turned, first_byte, first_row, first_entry, is_solved
    double total


@cython.locals(
    longest=int64_t, largest=int64_t, repeats=int64_t, height=int64_t, cols=int64_t, size=int64_t,
    kind=int64_t, address=int64_t, repeat=int64_t,
)
cpdef tuple lay_out(list arrays, Py_ssize_t count, bint may_turn)
cdef bint is_float(Slot* slot) noexcept nogil
cpdef int decided_bits(double window, int exponent) noexcept nogil
@cython.locals(exponent=cython.int)
cdef int exponent_of(double number) noexcept nogil
