cimport cython
from libc.math cimport fabsf
from libc.stdint cimport int64_t

from cutwater.kernels.solvers.balancing cimport place, step_of
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.lattice cimport Lattice

cdef enum:
    CHUNK = 1024  # So many flows are held between two loops, in the nearest cache.
    SAMPLED = 61  # One link in so many is sampled. A prime seldom divides the length of a row.


@cython.final
cdef class Smoother:
    cdef Lattice graph
    cdef float[::1] level, ease
    cdef float[:, ::1] flow, most, least, gain
    cdef Py_ssize_t links, half, first, last
    cdef bint is_even
    cdef StepCounter steps

    @cython.locals(node=Py_ssize_t, link=Py_ssize_t, here=Py_ssize_t, there=Py_ssize_t)
    cpdef int copy_in(self, const double[::1] levels, const double[:] weights) except -1
    cpdef int set_flows(self, Py_ssize_t link, const float[::1] flows) except -1
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t, front=Py_ssize_t)
    cpdef int run(self, Py_ssize_t passes, float factor, Py_ssize_t band) except -1
    @cython.locals(one=float, other=float, old=float, flow=float, sent=float[CHUNK], start=Py_ssize_t)
    cdef void even_out(
        self, Py_ssize_t link, Py_ssize_t node, Py_ssize_t count, float factor
    ) noexcept nogil
    @cython.locals(
        node=Py_ssize_t, here=Py_ssize_t, drop=float, flow=float, unsettled=Py_ssize_t, is_free=bint
    )
    cpdef double unsettled_share(self, float tolerance) except -1
    @cython.locals(node=Py_ssize_t, here=Py_ssize_t, amount=int64_t, ahead=int64_t, behind=int64_t)
    cpdef int push(self, int64_t[::1] masses, double[::1] levels) except -1
