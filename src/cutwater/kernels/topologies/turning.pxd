from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.lattice cimport Network


cpdef int turn_round(Network graph, int64_t[::1] excess, StepCounter steps) except -1
