cimport cython
from libc.stdint cimport int32_t, uint8_t

from cutwater.kernels.topologies.neighbours cimport ABSENT, LEFT, RIGHT, Stencil
from cutwater.kernels.support.steps cimport StepCounter

cdef enum:
    UNCOLOURED = 3


@cython.locals(parent=int32_t[::1], queue=int32_t[::1])
cpdef list two_colour(Stencil graph, uint8_t[::1] side)
cdef list odd_cycle(int32_t[::1] parent, int32_t one, int32_t other)
