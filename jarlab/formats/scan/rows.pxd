cimport cython

@cython.final
cdef class Rows:
    cdef readonly tuple columns
    cdef public Py_ssize_t count
    cdef Py_ssize_t width, capacity
    cdef object store
    cdef int[::1] cells

    cdef Py_ssize_t add(self, int a, int b, int c, int d, int e, int f) except -1 nogil
    cdef Py_ssize_t get(self, Py_ssize_t row, Py_ssize_t column) except? -2147483647 nogil
    cdef int set(self, Py_ssize_t row, Py_ssize_t column, int value) except -1 nogil
