cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t

from cutwater.kernels.support.bits cimport lowest_bit
from cutwater.kernels.support.buffers cimport AHEAD, prefetch
from cutwater.kernels.support.scans cimport fill, find_all
from cutwater.kernels.support.steps cimport StepCounter
from cutwater.kernels.topologies.neighbours cimport DEAD, NONE
from cutwater.kernels.topologies.pillars cimport (
    AMOUNT, FIELDS, HEAD, NEXT_IN, NEXT_OUT, TAIL, Pillars
)

# These decide when to search, and so affect speed alone. They were fitted to the benchmark's
# lizards suite.
cdef enum:
    # The first search is skipped if one cell in this many has demand.
    CELLS_PER_NEAR_DEMAND = 40
    # After a search, one relabel is allowed for every so many nodes that the search reached.
    REACHED_PER_RELABEL = 5
    # Further relabels are allowed in rounds, each with one relabel for every so many cells.
    CELLS_PER_RELABEL = 32
    # The next search starts once a round needs more relabels than this for each lizard it delivers.
    RELABELS_PER_LIZARD = 50
    # A wave passes this many labels in about the time of one relabel.
    LABELS_PER_RELABEL = 16

# The queue becomes quadratic when flow makes long walks. So each push beyond the first LONG_WALK
# of a walk counts as LONG_WALK_PENALTY times more steps. The budget still allows several such pushes
# for each cell, which is more than a room of low pillars can have.
cdef enum:
    LONG_WALK = 256
    LONG_WALK_PENALTY = 30


@cython.final
cdef class PillarPushRelabel:
    cdef Pillars room
    cdef Py_ssize_t size, front, back, active_count, highest, wave, target_count
    cdef const int32_t[::1] height, offsets
    cdef const int64_t[::1] runs
    cdef uint8_t[::1] demand
    cdef readonly int32_t[::1] label
    cdef int32_t[::1] excess, through, inflow, outflow, queue, active, bucket, targets
    cdef uint32_t[::1] pillars, unseen
    cdef bint in_waves
    cdef int64_t relabels_left
    cdef StepCounter steps

    @cython.locals(bits=uint32_t, standing=uint32_t)
    cdef void mark_pillars(self) noexcept nogil
    cpdef bint solve_by_queue(self, bint estimated) except -1
    cpdef bint solve_in_waves(self) except -1
    cdef int fill_buckets(self) except -1 nogil
    cdef int discharge_while_delivering(self) except -1 nogil
    @cython.locals(length=int64_t, push_steps=int64_t)
    cdef int discharge_some(self, int64_t relabels) except -1 nogil
    cdef inline int32_t next_in_queue(self) noexcept nogil
    cdef int32_t next_in_wave(self) except -1 nogil
    @cython.locals(back=Py_ssize_t)
    cpdef Py_ssize_t relabel_all(self) except -1 nogil
    @cython.locals(window=uint64_t, jumpers=uint64_t)
    cdef inline Py_ssize_t reach_jumpers(
        self, int32_t cell, int32_t label, Py_ssize_t back
    ) noexcept nogil
    cdef int link_outflows(self) except -1 nogil
    @cython.locals(bit=uint32_t)
    cdef inline Py_ssize_t reach_out(self, int32_t cell, int32_t label, Py_ssize_t back) noexcept nogil
    cdef inline Py_ssize_t reach_in(self, int32_t cell, int32_t label, Py_ssize_t back) noexcept nogil
    cdef inline int32_t push_in(self, int32_t cell) noexcept nogil
    @cython.locals(lowest=int32_t, best=int32_t)
    cdef inline int32_t push_out(self, int32_t cell) except -2 nogil
    @cython.locals(relabelled=cython.int)
    cdef inline int32_t move(self, int32_t tail, int32_t head, int32_t amount) noexcept nogil
    cdef inline void activate(self, int32_t node) noexcept nogil
    cdef inline int add_jump(self, int32_t tail, int32_t head, int32_t amount) except -1 nogil
    cdef inline void take_back(self, int32_t jump, int32_t before, int32_t amount) noexcept nogil
