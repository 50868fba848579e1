cimport cython

from jarlab.formats.classfile.cursor cimport Cursor
from jarlab.formats.classfile.pool cimport ConstantPool

cdef class Attributed:
    cdef public ConstantPool pool
    cdef readonly list problems, attributes

    cdef _read_table(self, Cursor cursor, ConstantPool pool)
    cpdef attribute(self, str name)
    cpdef Cursor cursor(self, attribute)
    cpdef list read_all(self, str name, reader)
    cpdef read(self, str name, reader)

cpdef str read_text(Cursor cursor, ConstantPool pool)
cpdef str read_class(Cursor cursor, ConstantPool pool)
