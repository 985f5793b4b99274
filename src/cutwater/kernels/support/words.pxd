cimport cython
from libc.math cimport ldexp
from libc.stdint cimport int32_t, int64_t, uint64_t

from cutwater.kernels.support.bits cimport lowest_bit
from cutwater.kernels.support.exact_array cimport WORD_BITS, ExactArray
from cutwater.kernels.support.floats cimport Bits

cdef enum:
    HALF_BITS = 31  # The product of two half words fits in a word.
    MANTISSA_BITS = 53
    LEAST_EXPONENT = -1074  # Every float is a multiple of two to this power.
    # A product with a float has so many words below the binary point, which hold so many bits.
    FRACTION_WORDS = 18
    FRACTION_BITS = 1116
    PRODUCT_WORDS = 37  # A sum of such products is at most this much wider than the other factor.
    QUOTIENT_BITS = 56  # A quotient of about this length has bits to round off, and fits in a word.

ctypedef fused Real:
    double
    int64_t

# The size of a number is mantissa * 2**exponent.
cdef struct Binary:
    uint64_t mantissa
    int exponent


cdef inline int64_t low_bits(uint64_t bits, Py_ssize_t count) noexcept nogil:
    return <int64_t>(bits & (<uint64_t>1 << count) - 1)


cdef inline int bit_length(uint64_t bits) noexcept nogil:
    cdef Bits near
    cdef int skipped = 32 if bits >> 32 else 0
    near.real = <double>(bits >> skipped)
    return <int>(near.whole >> 52) - 1022 + skipped if bits else 0


cdef inline Binary binary_of(Real number) noexcept nogil:
    cdef Bits bits
    cdef Binary size
    cdef int biased
    if Real is double:
        bits.real = number
        biased = bits.whole >> 52 & 2047
        size.mantissa = low_bits(bits.whole, 52) | <uint64_t>(biased > 0) << 52
        size.exponent = LEAST_EXPONENT + max(biased - 1, 0)
    else:
        size.mantissa, size.exponent = <uint64_t>(~number) + 1 if number < 0 else <uint64_t>number, 0
    return size


cdef Py_ssize_t length_of(const int64_t* words, Py_ssize_t width) noexcept nogil
@cython.locals(word=size_t, offset=size_t, bits=uint64_t)
cdef int64_t word_from(const int64_t* words, Py_ssize_t width, size_t bit) noexcept nogil
@cython.locals(word=size_t, offset=size_t, carry=int64_t, total=int64_t)
cdef void add_shifted(int64_t* words, uint64_t bits, size_t shift) noexcept nogil
cdef uint64_t half_word(const int64_t* words, Py_ssize_t at) noexcept nogil
@cython.locals(half=uint64_t, at=Py_ssize_t)
cdef void add_multiple(
    int64_t* total, const int64_t* words, Py_ssize_t width, uint64_t digit, Py_ssize_t shift
) noexcept nogil
@cython.locals(digit=uint64_t)
cdef void add_product(
    int64_t* total, const int64_t* words, Py_ssize_t width, Binary factor
) noexcept nogil
@cython.locals(dropped=Py_ssize_t, kept=int64_t, rest=int64_t, word=Py_ssize_t)
cdef double nearest_float(const int64_t* words, Py_ssize_t width, int exponent) noexcept nogil
@cython.locals(
    length=Py_ssize_t, below=Py_ssize_t, shift=Py_ssize_t, top=Py_ssize_t, size=Py_ssize_t,
    inverse=double, quotient=int64_t, guess=int64_t,
)
cdef double nearest_quotient(
    const int64_t* words, Py_ssize_t width, ExactArray divisor, int exponent, ExactArray work
) except -1 nogil
@cython.locals(longest=Py_ssize_t, shift=Py_ssize_t, total=uint64_t, at=Py_ssize_t)
cdef Py_ssize_t length_of_total(ExactArray numbers, Py_ssize_t count) noexcept nogil
cdef ExactArray no_words()
@cython.locals(zeros=ExactArray)
cpdef ExactArray zero_words(Py_ssize_t count, Py_ssize_t bits)
@cython.locals(size=Binary, finest=int, top=int, at=Py_ssize_t, shift=int)
cdef int write_sizes(ExactArray sizes, const Real* numbers, Py_ssize_t count) except -1 nogil
@cython.locals(sizes=ExactArray)
cpdef tuple sizes_in_words(const Real[::1] numbers)
@cython.locals(floats=double[::1], at=Py_ssize_t)
cpdef nearest_floats(ExactArray numbers, Py_ssize_t count, int exponent)
@cython.locals(floats=double[::1], at=Py_ssize_t)
cpdef quotients(ExactArray numbers, Py_ssize_t count, denominator)
@cython.locals(word=Py_ssize_t, whole=object)
cdef integer_of(const int64_t* words, Py_ssize_t width)
@cython.locals(totals=ExactArray, at=Py_ssize_t)
cpdef ExactArray group_totals(
    ExactArray numbers, const Py_ssize_t[::1] groups, Py_ssize_t count
)
@cython.locals(at=Py_ssize_t, place=Py_ssize_t)
cdef int cross_scale(
    ExactArray products, ExactArray totals, ExactArray numbers, Py_ssize_t first, Py_ssize_t count
) except -1 nogil
@cython.locals(totals=ExactArray, products=ExactArray)
cpdef tuple cross_scaled(ExactArray numbers, Py_ssize_t first, Py_ssize_t count)


@cython.final
cdef class DotProduct:
    cdef ExactArray sums
    cdef bint is_negative

    cpdef double nearest(self, int exponent) noexcept nogil
    @cython.locals(lowest=Py_ssize_t, whole=object)
    cpdef tuple exactly(self)


@cython.locals(at=Py_ssize_t)
cdef int write_dot(
    DotProduct dot, ExactArray numbers, const Real* factors, Py_ssize_t count
) except -1 nogil
@cython.locals(dot=DotProduct)
cpdef DotProduct dot_product(ExactArray numbers, const Real[::1] factors)
