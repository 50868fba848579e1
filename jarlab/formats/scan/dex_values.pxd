cimport cython

from jarlab.formats.scan.dex_pool cimport DexPool
from jarlab.formats.scan.records cimport Records

cdef int ANNOTATION, ARRAY, BOOLEAN, BYTE, CHAR, CLASS, DOUBLE, ENUM, FLOAT, IN_ANNOTATION, INT, LONG, MEMBER
cdef int METHOD_HANDLES, NULL_VALUE, SHORT, STRING, USE_LITERAL

@cython.final
cdef class DexValues:
    cdef Records records
    cdef DexPool pool
    cdef Py_ssize_t member, offset, line
    cdef int depth_limit

    cdef Py_ssize_t number(self, int tag, int low, int high, int place) except -1 nogil
    cdef Py_ssize_t string(self, int text, int place) except -1 nogil
    cdef Py_ssize_t type(self, Py_ssize_t index, int use) except -1 nogil
    cdef Py_ssize_t index(self, int kind) except -1 nogil
    cdef Py_ssize_t annotation(self, int name, int place, int depth) except -1 nogil
    cdef Py_ssize_t value(self, int name, int place, int depth) except -1 nogil
    cdef Py_ssize_t handle_target(self, Py_ssize_t index) except -1 nogil
    cdef Py_ssize_t _reference(self, int name, int kind, Py_ssize_t index, int place) except -1 nogil
    cdef Py_ssize_t _number(self, int name, int kind, int size, int place) except -1 nogil
    cdef Py_ssize_t _word(self, Py_ssize_t position, int first, int stop, int fill) except? -2147483647 nogil
    cdef int _number_tag(self, int kind) except -1 nogil
    cdef Py_ssize_t _unsigned(self, int size) except -1 nogil
    cdef Py_ssize_t _count(self) except -1 nogil
