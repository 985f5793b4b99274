cimport cython
from libc.stdint cimport int64_t

cdef enum:
    WORD_BITS = 62


@cython.final
cdef class ExactArray:
    cdef readonly object table
    cdef readonly Py_ssize_t width
    cdef int64_t[::1] words
    cdef object[::1] objects
    cdef Py_ssize_t room  # In words.

    @cython.locals(width=Py_ssize_t, word=Py_ssize_t)
    cdef int reset(self, Py_ssize_t count, Py_ssize_t bits) except -1 nogil
    cdef int allocate(self, Py_ssize_t count, Py_ssize_t width) except -1 nogil
    cdef int copy_wide(self, Py_ssize_t at, ExactArray other, Py_ssize_t place) except -1 nogil
    cdef int add_wide(
        self, Py_ssize_t at, ExactArray other, Py_ssize_t place, int64_t sign
    ) except -1 nogil
    cdef bint is_less_wide(self, Py_ssize_t at, ExactArray other, Py_ssize_t place) except -1 nogil
    @cython.locals(bits=int64_t)
    cdef bint is_zero_wide(self, Py_ssize_t at) except -1 nogil
    @cython.locals(carry=int64_t, word=Py_ssize_t)
    cdef int halve(self, Py_ssize_t at) except -1 nogil

    cdef inline int64_t* start(self, Py_ssize_t at) noexcept nogil:
        return &self.words[at * self.width]

    cdef inline int copy(self, Py_ssize_t at, ExactArray other, Py_ssize_t place) except -1 nogil:
        if self.width != 1:
            return self.copy_wide(at, other, place)
        self.words[at] = other.words[place]
        return 0

    cdef inline int add(self, Py_ssize_t at, ExactArray other, Py_ssize_t place) except -1 nogil:
        if self.width != 1:
            return self.add_wide(at, other, place, 1)
        self.words[at] += other.words[place]
        return 0

    cdef inline int subtract(
        self, Py_ssize_t at, ExactArray other, Py_ssize_t place
    ) except -1 nogil:
        if self.width != 1:
            return self.add_wide(at, other, place, -1)
        self.words[at] -= other.words[place]
        return 0

    cdef inline bint is_less(
        self, Py_ssize_t at, ExactArray other, Py_ssize_t place
    ) except -1 nogil:
        if self.width != 1:
            return self.is_less_wide(at, other, place)
        return self.words[at] < other.words[place]

    cdef inline bint is_zero(self, Py_ssize_t at) except -1 nogil:
        return self.words[at] == 0 if self.width == 1 else self.is_zero_wide(at)


cdef inline void add_words(
    int64_t* words, const int64_t* other, Py_ssize_t width, int64_t sign
) noexcept nogil:
    cdef int64_t carry = 0
    cdef Py_ssize_t word
    for word in range(width):
        carry += words[word] + sign * other[word]
        words[word] = carry & (<int64_t>1 << WORD_BITS) - 1
        carry >>= WORD_BITS


cdef inline bint is_less_words(
    const int64_t* words, const int64_t* other, Py_ssize_t width
) noexcept nogil:
    cdef Py_ssize_t word = width - 1
    while word and words[word] == other[word]:
        word -= 1
    return words[word] < other[word]
