cimport cython

from jarlab.formats.scan.constants cimport Constants
from jarlab.formats.scan.literals cimport Literals
from jarlab.formats.scan.records cimport Records

cdef int ANNOTATION, ARRAY, BOOLEAN, BYTE, CHAR, CLASS, ENUM, IN_ANNOTATION, SHORT, STRING

@cython.final
cdef class Annotations:
    cdef Records records
    cdef Constants pool
    cdef Literals literals
    cdef int depth_limit

    cdef int attribute(self, Py_ssize_t name, Py_ssize_t position) except -1 nogil
    cdef Py_ssize_t _parameters(self, Py_ssize_t position, bint visible) except -1 nogil
    cdef Py_ssize_t _list(self, Py_ssize_t position, int parameter, bint visible) except -1 nogil
    cdef Py_ssize_t _annotation(self, Py_ssize_t position, int name, int depth) except -1 nogil
    cdef Py_ssize_t _value(self, Py_ssize_t position, int name, int depth) except -1 nogil
    cdef Py_ssize_t _number(self, unsigned char letter, Py_ssize_t index, int name) except -1 nogil
