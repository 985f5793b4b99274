cimport cython
from libc.math cimport copysign, fabs
from libc.stdint cimport INT64_MAX, int64_t

cdef union Bits:
    double real
    int64_t whole


# The C library's fmin and fmax are calls on some machines, as they treat NaN in a special way.
cdef inline double lesser(double one, double other) noexcept nogil:
    return one if one < other else other


cdef inline double greater(double one, double other) noexcept nogil:
    return one if one > other else other


cdef inline int64_t ordered(double real) noexcept nogil:
    # An integer in the same order. Compilers pick the least of those with no branch.
    cdef Bits bits
    bits.real = real
    return bits.whole ^ (bits.whole >> 63 & INT64_MAX)


cdef inline double as_double(int64_t whole) noexcept nogil:
    cdef Bits bits
    bits.whole = whole ^ (whole >> 63 & INT64_MAX)
    return bits.real


@cython.locals(one=double, other=double, inexact=int64_t, whole=int64_t)
cpdef int64_t round_floats(
    const double[::1] values, int shift, double ceiling, int64_t[::1] units
) except -1
