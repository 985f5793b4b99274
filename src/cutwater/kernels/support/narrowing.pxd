cimport cython
from libc.stdint cimport int32_t, int64_t

ctypedef fused Integer:
    int32_t
    int64_t


@cython.locals(least=Integer, most=Integer)
cpdef tuple copy_as_int32(const Integer[:] given, int32_t[::1] copy)
