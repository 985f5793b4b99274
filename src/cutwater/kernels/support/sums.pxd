cimport cython
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.floats cimport Bits, as_double, lesser, ordered
from cutwater.kernels.support.steps cimport BLOCK, StepCounter

cdef enum:
    # A float is a multiple of 2**-1074, and below 2**1024. That takes 66 limbs of 32 bits.
    LIMBS = 66

ctypedef fused Integer:
    int32_t
    int64_t

ctypedef fused Number:
    int32_t
    int64_t
    double


@cython.locals(least=Number, most=Number, low=int64_t, high=int64_t)
cpdef tuple extremes(const Number[::1] values)

@cython.locals(least=int32_t, most=int32_t, narrow=int32_t, lost=Integer)
cpdef tuple copy_as_int32(const Integer[::1] given, int32_t[::1] copy)

@cython.locals(
    limbs=int64_t[LIMBS], bits=Bits, place=cython.int, limb=cython.int, first=cython.int,
    last=cython.int, mantissa=int64_t, sign=int64_t, upper=int64_t, hidden=int64_t, total=object,
)
cpdef tuple float_sum(const double[::1] values)

@cython.locals(
    sums=double[4], one=double, other=double, total=double, index=Py_ssize_t, lane=Py_ssize_t
)
cpdef double capped_sum(const Number[::1] values, int scale, double cap) except -1
