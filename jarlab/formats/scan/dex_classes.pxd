cimport cython

from jarlab.formats.scan.dex_annotations cimport DexAnnotations
from jarlab.formats.scan.dex_code cimport DexCode
from jarlab.formats.scan.dex_pool cimport DexPool
from jarlab.formats.scan.dex_values cimport DexValues
from jarlab.formats.scan.records cimport Records
from jarlab.formats.scan.rows cimport Rows

cdef int BOOLEAN, CLASS_DEFS, DOUBLE, FIELD_IDS, FINAL, FLOAT, IN_CONSTANT, INT, LONG, RECORD_FLAG, SYNCHRONIZED

@cython.final
cdef class DexScanner:
    cdef Records records
    cdef DexPool pool
    cdef DexValues values
    cdef DexAnnotations annotations
    cdef DexCode code
    cdef Rows field_ids
    cdef bint with_code, with_extras
    cdef Py_ssize_t position, unit, name, size, static_count

    cdef _scan_until(self, Py_ssize_t stop)
    cdef Py_ssize_t _class(self, Py_ssize_t at) except -1 nogil
    cdef bint _is_record_base(self, Py_ssize_t index) except -1 nogil
    cdef int _interfaces(self, Py_ssize_t position) except -1 nogil
    cdef int _members(self, Py_ssize_t position) except -1 nogil
    cdef int _fields(self, Py_ssize_t count) except -1 nogil
    cdef int _methods(self, Py_ssize_t count) except -1 nogil
    cdef int _code(self, Py_ssize_t row, Py_ssize_t position) except -1 nogil
    cdef Py_ssize_t _own(self, Py_ssize_t member) except -1 nogil
    cdef int _static_values(self, Py_ssize_t position, Py_ssize_t first_field) except -1 nogil
    cdef bint _stated_value(self, Py_ssize_t row) except -1 nogil
    cdef Py_ssize_t _zero(self, Py_ssize_t row, Py_ssize_t index) except -1 nogil
