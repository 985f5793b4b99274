cimport cython
from libc.math cimport fabs, fma, nextafter
from libc.stdint cimport INT64_MAX, int64_t

from cutwater.kernels.support.floats cimport Bits, as_double, ordered

cdef enum:
    MOST_PARTS = 2100  # No two parts share a bit, and floats have 2,098 places for bits.

# The parts ascend in size, none is 0, and each lies wholly below the lowest bit of the next.
cdef struct FloatSum:
    int count
    double parts[MOST_PARTS]


cdef inline double rounding_error(double one, double other, double total) noexcept nogil:
    # What `total = one + other` lost (Knuth's two-sum).
    cdef double share = total - one
    return (one - (total - share)) + (other - share)


@cython.locals(kept=int, index=int)
cdef void add(FloatSum* total, double term) noexcept nogil
cdef void add_product(FloatSum* total, double one, double other) noexcept nogil
cdef double leading(const FloatSum* total) noexcept nogil
@cython.locals(total=double)
cdef double estimate(const FloatSum* exact) noexcept nogil
@cython.locals(rest=FloatSum, bits=Bits, side=double, beyond=double)
cdef double nearest_quotient(const FloatSum* over, const FloatSum* under) noexcept nogil
@cython.locals(size=Bits, lowest=Bits, finest=int64_t, largest=int64_t, mask=int64_t)
cpdef tuple bit_range(const double[::1] numbers)
