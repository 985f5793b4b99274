cimport cython
from libc.stdint cimport int32_t, int64_t

ctypedef fused Integer:
    int32_t
    int64_t


@cython.locals(least=int32_t, most=int32_t, narrow=int32_t, lost=Integer)
cpdef tuple copy_as_int32(const Integer[::1] given, int32_t[::1] copy)
