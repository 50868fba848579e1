cimport cython

from jarlab.formats.scan.constants cimport Constants
from jarlab.formats.scan.literals cimport Literals
from jarlab.formats.scan.records cimport Records

cdef int CALL_INTERFACE, CALL_SPECIAL, CALL_STATIC, CALL_VIRTUAL, DOUBLE, FIELD_STATIC, FIELD_WRITE, FLOAT
cdef int IN_CODE, IN_SWITCH, INT, LONG, USE_ARRAY, USE_CAST, USE_CATCH, USE_INSTANCEOF, USE_NEW

@cython.final
cdef class Bytecode:
    cdef Records records
    cdef Constants pool
    cdef Literals literals
    cdef const unsigned char[::1] has_slot, lengths, plain_lengths
    cdef int[::1] lines

    cdef Py_ssize_t scan(self, Py_ssize_t position) except -1 nogil
    cdef int _load_lines(self, Py_ssize_t position, Py_ssize_t size) except -1 nogil
    @cython.locals(opcode=cython.int, slot=cython.int, length=Py_ssize_t, digest=Py_ssize_t, offset=Py_ssize_t)
    cdef Py_ssize_t _instructions(self, Py_ssize_t start, Py_ssize_t size) except -1 nogil
    cdef inline Py_ssize_t _operand(self, Py_ssize_t at) except -1 nogil
    cdef inline Py_ssize_t _instruction(self, Py_ssize_t at) except -1 nogil
    cdef int _push(self, int opcode, Py_ssize_t at) except -1 nogil
    cdef Py_ssize_t _increment(self, int amount) except -1 nogil
    cdef int _reference(self, int opcode, Py_ssize_t at) except -1 nogil
    cdef Py_ssize_t _call(self, Py_ssize_t at, int kind) except -1 nogil
    cdef Py_ssize_t _switch(self, bint is_table, Py_ssize_t at) except -1 nogil
