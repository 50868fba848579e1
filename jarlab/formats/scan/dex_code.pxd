cimport cython

from jarlab.formats.scan.dex_lines cimport DexLines
from jarlab.formats.scan.dex_pool cimport DexPool
from jarlab.formats.scan.dex_sites cimport CallSites
from jarlab.formats.scan.dex_values cimport DexValues
from jarlab.formats.scan.records cimport Records

cdef int BITS32, BITS64, FIELD_WRITE, IN_CODE, IN_SWITCH, USE_CATCH
cdef int _ARRAY, _CALL, _FIELD, _NOTHING, _NUMBER, _OPERAND, _STRING, _SWITCH, _TYPE

@cython.final
cdef class DexCode:
    cdef Records records
    cdef DexPool pool
    cdef DexValues values
    cdef DexLines lines
    cdef CallSites sites
    cdef const unsigned char[::1] plan
    cdef Py_ssize_t start, end

    cdef int scan(self, Py_ssize_t position, bint with_lines) except -1 nogil
    cdef int _instruction(self, int opcode, Py_ssize_t at) except -1 nogil
    cdef Py_ssize_t _field(self, Py_ssize_t index, int flags) except -1 nogil
    cdef Py_ssize_t _constant(self, int opcode, Py_ssize_t at) except -1 nogil
    cdef Py_ssize_t _payload_size(self, Py_ssize_t at) except -1 nogil
    cdef Py_ssize_t _payload(self, Py_ssize_t at, int kind) except -1 nogil
    cdef int _switch(self, Py_ssize_t payload, bint is_packed) except -1 nogil
    cdef int _array(self, Py_ssize_t payload) except -1 nogil
    cdef int _catches(self, Py_ssize_t tries, Py_ssize_t count) except -1 nogil
