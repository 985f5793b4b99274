cdef Py_ssize_t HUGE_PAGE

cpdef zero_bytes(Py_ssize_t size)
