cimport cython
from libc.math cimport INFINITY, NAN, fabs, ldexp, rint
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from cutwater.kernels.solvers.assigner cimport Assigner, lost_in_sum
from cutwater.kernels.solvers.small_assigner cimport (
    MOST_COLS, MOST_EXACT, MOST_ROWS, Entry, SmallAssigner, round_table,
)
from cutwater.kernels.support.arena cimport address_of
from cutwater.kernels.topologies.cost_table cimport CostTable
from cutwater.kernels.topologies.neighbours cimport NONE
from cutwater.kernels.topologies.slots cimport Slot, decided_bits, exponent_of, is_float

cdef enum:
    MOST_SKIPS = 31  # A batch of tied tables then spends a few percent of its time on failed tries.


@cython.final
cdef class BatchAssigner:
    cdef object owners  # Of the memory behind the pointers.
    cdef Slot* slots
    cdef char* numbers
    cdef int64_t* columns
    cdef const double[::1] outside
    cdef double sign, unit, gate_cost
    cdef int exponent
    cdef Py_ssize_t skips, backoff
    cdef SmallAssigner small
    cdef Assigner dense, gated
    cdef double[::1] kept, gates
    cdef int64_t[::1] starts
    cdef int32_t[::1] places, chosen

    @cython.locals(at=Py_ssize_t)
    cpdef solve(self, Py_ssize_t first, Py_ssize_t end)
    @cython.locals(is_complete=cython.bint)
    cdef int finish(self, Assigner assigner, Slot* slot) except -1 nogil
    @cython.locals(bits=cython.int, broken=cython.int, row=Py_ssize_t)
    cdef bint is_decided(self, Assigner assigner, Slot* slot) except -1 nogil
    @cython.locals(free=int32_t, row=Py_ssize_t)
    cdef void take_columns(self, Assigner assigner) noexcept nogil
    @cython.locals(
        row=Py_ssize_t, column=Py_ssize_t, high=double, low=double, size=double,
        lost=double, number=double, is_known=cython.bint,
    )
    cdef void record(self, const int32_t* chosen, Slot* slot) noexcept nogil


@cython.locals(
    height=Py_ssize_t, cols=Py_ssize_t, at=Py_ssize_t, row=Py_ssize_t, largest=double, enough=double,
    is_rounded=cython.bint,
)
cdef int solve_table(BatchAssigner solver, Slot* slot, Entry* numbers) except -1 nogil
@cython.locals(is_solved=cython.bint, outside=cython.p_const_double)
cdef bint solve_small(BatchAssigner solver, Slot* slot, Entry* numbers) noexcept nogil
@cython.locals(block=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t)
cdef void transpose(Entry* given, Entry* turned, Py_ssize_t height, Py_ssize_t cols) noexcept nogil
@cython.locals(at=Py_ssize_t, row=Py_ssize_t, column=Py_ssize_t, count=Py_ssize_t)
cdef bint drop_gate(
    BatchAssigner solver, Entry* numbers, Py_ssize_t height, Py_ssize_t cols
) noexcept nogil
cdef bint is_whole(double number) noexcept nogil
