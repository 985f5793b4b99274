cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t

cdef uint8_t[64] BIT_POSITION
cdef uint64_t DE_BRUIJN


@cython.overflowcheck(False)  # The product is meant to wrap.
cdef inline int32_t lowest_bit(uint64_t bits) noexcept nogil:
    return BIT_POSITION[(bits & -bits) * DE_BRUIJN >> 58]
