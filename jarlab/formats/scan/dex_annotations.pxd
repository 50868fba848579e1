cimport cython

from jarlab.formats.scan.dex_pool cimport DexPool
from jarlab.formats.scan.dex_values cimport DexValues
from jarlab.formats.scan.records cimport Records

cdef int IN_ANNOTATION, USE_GENERIC, USE_THROWS

@cython.final
cdef class DexAnnotations:
    cdef Records records
    cdef DexPool pool
    cdef DexValues values
    cdef Py_ssize_t first_method, inner_flags

    cdef int scan(self, Py_ssize_t position, Py_ssize_t first_method) except -1 nogil
    cdef int _set(self, Py_ssize_t position, int parameter) except -1 nogil
    cdef int _system(self, Py_ssize_t name) except -1 nogil
    cdef Py_ssize_t _only_array(self) except -1 nogil
    cdef int _only_element(self, int kind) except -1 nogil
    cdef int _defaults(self) except -1 nogil
