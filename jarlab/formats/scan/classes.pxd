cimport cython

from jarlab.formats.scan.annotations cimport Annotations
from jarlab.formats.scan.bytecode cimport Bytecode
from jarlab.formats.scan.constants cimport Constants
from jarlab.formats.scan.literals cimport Literals
from jarlab.formats.scan.records cimport Records

cdef int IN_CONSTANT, RECORD_FLAG, STATIC, USE_GENERIC, USE_THROWS

@cython.final
cdef class ClassScanner:
    cdef Records records
    cdef Constants pool
    cdef Literals literals
    cdef Annotations annotations
    cdef Bytecode bytecode
    cdef bint thorough
    cdef Py_ssize_t position, name, declared, source_file

    cdef _scan_until(self, const long long[:, ::1] plan, Py_ssize_t stop)
    cdef Py_ssize_t _class(self, Py_ssize_t start, Py_ssize_t end, int unit) except -1 nogil
    cdef Py_ssize_t _skip_members(self, Py_ssize_t position) except -1 nogil
    cdef Py_ssize_t _attribute_end(self, Py_ssize_t position) except -1 nogil
    cdef int _class_attributes(self, Py_ssize_t position) except -1 nogil
    cdef int _inner_classes(self, Py_ssize_t position) except -1 nogil
    cdef int _members(self, Py_ssize_t position, bint are_methods) except -1 nogil
    cdef int _member_attribute(self, Py_ssize_t name, Py_ssize_t position, bint of_method) except -1 nogil
    cdef Py_ssize_t _optional_attribute(self, Py_ssize_t name, Py_ssize_t position) except -1 nogil
    cdef int _constant_value(self, Py_ssize_t index) except -1 nogil
