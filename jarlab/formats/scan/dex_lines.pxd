cimport cython

from jarlab.formats.scan.dex_pool cimport DexPool
from jarlab.formats.scan.rows cimport Rows

@cython.final
cdef class DexLines:
    cdef DexPool pool
    cdef Rows entries
    cdef Py_ssize_t passed, line

    cdef int load(self, Py_ssize_t position, Py_ssize_t size) except -1 nogil
    cdef Py_ssize_t advance(self, Py_ssize_t offset) except -2 nogil
    cdef Py_ssize_t line_at(self, Py_ssize_t offset) except -2 nogil
