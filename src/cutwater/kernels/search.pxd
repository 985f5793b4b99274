cimport cython
from libc.stdint cimport int32_t, uint8_t

from cutwater.kernels.layouts cimport Adjacency
from cutwater.kernels.pulse cimport Pulse


@cython.locals(parent=int32_t[::1], queue=int32_t[::1])
cpdef tuple search(Adjacency graph, uint8_t[::1] reached)
