cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.math cimport NAN, fabs
from libc.stdint cimport int32_t, int64_t

from cutwater.kernels.solvers.auction cimport Auction
from cutwater.kernels.solvers.hungarian cimport Hungarian
from cutwater.kernels.solvers.small_assigner cimport CLOSED, MOST_EXACT, SmallAssigner, round_table
from cutwater.kernels.support.arena cimport address_of
from cutwater.kernels.topologies.cost_table cimport CostTable
from cutwater.kernels.topologies.market cimport Market, doubt_of
from cutwater.kernels.topologies.neighbours cimport NONE

cdef int64_t AUCTION_STEPS, AUCTION_READS, LEAST_BUDGET, EXACT_BIDS, LEAST_REDUCED, LOOKS, MOST_BIDS
cdef int64_t TIED_BUDGETS, TIED_PHASES, MOST_LOOKS, FIRST_BIDS, RISES, ROUGH_PHASES
cdef double FEW, FIRST, FALL, LAST, LEFT_OVER, TIED
cdef object new_array, INT64


@cython.final
@cython.no_gc
cdef class Assigner:
    cdef CostTable table
    cdef readonly Market market
    cdef Hungarian hungarian
    cdef Auction auction
    cdef readonly bint is_exact
    cdef readonly (double, double) doubt

    @cython.locals(
        small=SmallAssigner, sign=double, unit=double, key=int32_t, column=Py_ssize_t, row=Py_ssize_t
    )
    cpdef bint solve_small(self) except -1
    cpdef bint may_be_gated(self) except -1 nogil
    @cython.locals(reads=int64_t, budget=int64_t)
    cdef int run(self) except -1 nogil
    cdef bint by_paths(self, int64_t budget) except -1 nogil
    cdef bint is_tied(self) except -1 nogil
    cdef bint through_ties(self, double most, int64_t budget) except -1 nogil
    @cython.locals(tolerance=double, phase=int64_t)
    cdef int hold_auction(self, double most, int64_t budget) except -1 nogil
    cpdef tuple answer(self, bint is_turned, bint is_summed)
    @cython.locals(row=int32_t)
    cpdef take_columns(self, const int32_t[::1] columns)
    @cython.locals(count=Py_ssize_t, other=int32_t)
    cdef pairs(self, bint is_turned)
    @cython.locals(high=double, low=double, size=double, is_float=cython.bint)
    cdef double total(self) noexcept nogil


@cython.locals(part=double)
cdef double lost_in_sum(double one, double other) noexcept nogil
