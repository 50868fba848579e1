# The C twins of spans.py. Each checks its range once, then goes through it a word at a time.

from libc.stdint cimport uint64_t
from libc.string cimport memcmp, memcpy

cdef inline int check_span(Py_ssize_t length, Py_ssize_t start, Py_ssize_t size) except -1 nogil:
    if start < 0 or size < 0 or size > length - start:
        raise IndexError("Out of bounds on span access")
    return 0

cdef inline uint64_t word_at(const unsigned char* data) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, data, 8)
    return word

cdef inline uint64_t last_word(const unsigned char* data, Py_ssize_t size) noexcept nogil:
    cdef uint64_t word = 0
    cdef Py_ssize_t at
    if size >= 8:
        return word_at(data + size - 8)
    for at in range(size):
        word = word << 8 | data[at]
    return word

cdef inline bint is_ascii(const unsigned char[::1] data, Py_ssize_t start, Py_ssize_t size) except -1 nogil:
    check_span(data.shape[0], start, size)
    if size == 0:
        return True
    cdef const unsigned char* first = &data[start]
    cdef uint64_t seen = last_word(first, size)
    cdef Py_ssize_t at
    for at in range(0, size - 8, 8):
        seen |= word_at(first + at)
    return seen & 0x8080808080808080ULL == 0

cdef inline int copy_span(
    unsigned char[::1] target, Py_ssize_t at, const unsigned char[::1] source, Py_ssize_t start, Py_ssize_t size
) except -1 nogil:
    check_span(target.shape[0], at, size)
    check_span(source.shape[0], start, size)
    if size:
        memcpy(&target[at], &source[start], size)
    return 0

cdef inline bint same_span(
    unsigned char[::1] data, Py_ssize_t first, Py_ssize_t second, Py_ssize_t size
) except -1 nogil:
    check_span(data.shape[0], first, size)
    check_span(data.shape[0], second, size)
    return size == 0 or memcmp(&data[first], &data[second], size) == 0

cdef inline Py_ssize_t hash_span(const unsigned char[::1] data, Py_ssize_t start, Py_ssize_t size) except -1 nogil:
    check_span(data.shape[0], start, size)
    if size == 0:
        return 0
    cdef const unsigned char* first = &data[start]
    cdef uint64_t hashed = size
    cdef Py_ssize_t at
    for at in range(0, size - 8, 8):
        hashed = (hashed ^ word_at(first + at)) * 0x9E3779B97F4A7C15ULL
        hashed ^= hashed >> 32
    hashed = (hashed ^ last_word(first, size)) * 0x9E3779B97F4A7C15ULL
    return (hashed ^ hashed >> 32) * 0x9E3779B97F4A7C15ULL >> 33
