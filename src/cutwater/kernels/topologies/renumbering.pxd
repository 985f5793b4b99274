cimport cython
from libc.stdint cimport int32_t

from cutwater.kernels.support.buffers cimport AHEAD
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.neighbours cimport NONE
from cutwater.kernels.topologies.residual cimport Residual

cdef enum:
    # The search gives up once one node in this many waits in its queue. Shuffled images and
    # volumes stay far below that, and random graphs pass it within a few levels.
    NODES_PER_WAITING = 8
    # The search does not pass a node with more arcs than this, whose neighbours have no order.
    # It is above the degree of any usual grid.
    HUB_DEGREE = 256


cpdef tuple near_order(Residual graph)

@cython.locals(shift=int32_t[::1], copy=Residual, slots=int32_t)
cpdef tuple renumber(Residual graph, const int32_t[::1] order, const int32_t[::1] number)

@cython.locals(order=int32_t[::1], number=int32_t[::1], front=Py_ssize_t, back=Py_ssize_t)
cpdef tuple breadth_first(Residual graph, Py_ssize_t most_waiting, Py_ssize_t hub)
