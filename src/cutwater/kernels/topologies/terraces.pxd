cimport cython
from libc.math cimport NAN, fabs
from libc.stdint cimport int32_t, int64_t, uint8_t

from cutwater.kernels.support.grouping cimport unite
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.lattice cimport Network, set_pair


cpdef int fill_pairs(
    Network graph,
    const int32_t[::1] ones,
    const int32_t[::1] arcs,
    const int64_t[::1] forward,
    const int64_t[::1] backward,
) except -1
cpdef int subtract_residuals(
    Network graph, const int32_t[::1] ones, const int32_t[::1] arcs, int64_t[::1] amounts
) except -1
@cython.locals(node=int32_t, arc=int32_t, steps=StepCounter)
cpdef int blank_unsettled(
    Network graph, const double[::1] levels, double[::1] kept, int32_t first, double least
) except -1
@cython.locals(node=int32_t, arc=int32_t, other=int32_t, root=int32_t[::1], steps=StepCounter)
cpdef tuple basins(Network graph, const double[::1] levels, int32_t first, double least)
@cython.locals(
    node=int32_t, arc=int32_t, other=int32_t, root=int32_t[::1], steps=StepCounter, room=int64_t
)
cpdef tuple groups(
    Network graph,
    const double[::1] levels,
    int32_t first,
    const int32_t[::1] basin,
    const double[::1] margins,
)
@cython.locals(root=int32_t[::1])
cpdef tuple components(Py_ssize_t nodes, const int32_t[::1] ones, const int32_t[::1] others)
@cython.locals(count=int32_t, is_root=bint)
cdef tuple numbered(int32_t[::1] root)
