cimport cython

@cython.final
cdef class Cursor:
    cdef readonly bytes data
    cdef public Py_ssize_t position, end
    cdef readonly str what

    cpdef Py_ssize_t skip(self, Py_ssize_t count) except -1
    cpdef Py_ssize_t u1(self) except -1
    cpdef Py_ssize_t u2(self) except -1
    cpdef Py_ssize_t u4(self) except -1
    cpdef tuple unpack(self, str layout, Py_ssize_t size)
    cpdef tuple u2_list(self)
    cpdef list u2_rows(self, Py_ssize_t width)
