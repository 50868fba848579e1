# The C twins of spans.py. Each checks its range once, then goes through it a word at a time.

from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define jarlab_prefetch(cells, at, size) __builtin_prefetch((cells).data + (size) * (at))
    #else
    #define jarlab_prefetch(cells, at, size)
    #endif
    """
    # A prefetch is a hint: it reads nothing, whatever the address.
    void prefetch_byte "jarlab_prefetch"(unsigned char[::1] cells, Py_ssize_t at, int size) nogil
    void prefetch_int "jarlab_prefetch"(int[::1] cells, Py_ssize_t at, int size) nogil
    void prefetch_long "jarlab_prefetch"(long long[::1] cells, Py_ssize_t at, int size) nogil

cdef inline int check_span(Py_ssize_t length, Py_ssize_t start, Py_ssize_t size) except -1 nogil:
    if start < 0 or size < 0 or size > length - start:
        raise IndexError("Out of bounds on span access")
    return 0

cdef inline uint64_t word_at(const unsigned char* data) noexcept nogil:
    cdef uint64_t word
    memcpy(&word, data, 8)
    return word

cdef inline uint64_t last_word(const unsigned char* data, Py_ssize_t size) noexcept nogil:
    """The last eight bytes. Of fewer, each stands in it at least once."""
    cdef uint32_t low, high
    if size >= 8:
        return word_at(data + size - 8)
    if size >= 4:
        memcpy(&low, data, 4)
        memcpy(&high, data + size - 4, 4)
        return <uint64_t>high << 32 | low
    return data[0] | data[size >> 1] << 8 | data[size - 1] << 16

cdef inline uint64_t with_dots(uint64_t word, bint dotted) noexcept nogil:
    if not dotted:
        return word
    # A dot is a slash without its lowest bit. The top bit of each byte here says that it is no slash.
    cdef uint64_t other = word ^ 0x2F2F2F2F2F2F2F2FULL
    other |= (other & 0x7F7F7F7F7F7F7F7FULL) + 0x7F7F7F7F7F7F7F7FULL
    return word ^ (~other & 0x8080808080808080ULL) >> 7

cdef inline int copy_span(
    unsigned char[::1] target, Py_ssize_t at, const unsigned char[::1] source, Py_ssize_t start, Py_ssize_t size
) except -1 nogil:
    check_span(target.shape[0], at, size)
    check_span(source.shape[0], start, size)
    if size:
        memcpy(&target[at], &source[start], size)
    return 0

cdef inline bint same_span(
    unsigned char[::1] kept, Py_ssize_t at, const unsigned char[::1] data, Py_ssize_t start, Py_ssize_t size,
    bint dotted
) except -1 nogil:
    check_span(kept.shape[0], at, size)
    check_span(data.shape[0], start, size)
    if size == 0:
        return True
    cdef const unsigned char* ours = &kept[at]
    cdef const unsigned char* theirs = &data[start]
    cdef uint64_t differing = last_word(ours, size) ^ with_dots(last_word(theirs, size), dotted)
    cdef Py_ssize_t index = 0
    while index < size - 8:
        differing |= word_at(ours + index) ^ with_dots(word_at(theirs + index), dotted)
        index += 8
    return differing == 0

cdef inline Py_ssize_t mark_span(
    const unsigned char[::1] data, Py_ssize_t start, Py_ssize_t size, bint dotted
) except -1 nogil:
    check_span(data.shape[0], start, size)
    if size == 0:
        return 0
    cdef const unsigned char* first = &data[start]
    cdef uint64_t word, seen = with_dots(last_word(first, size), dotted)
    cdef uint64_t hashed = (seen ^ <uint64_t>size * 0x2545F4914F6CDD1DULL) * 0x9E3779B97F4A7C15ULL
    cdef Py_ssize_t index = 0
    while index < size - 8:
        word = with_dots(word_at(first + index), dotted)
        seen |= word
        hashed = (hashed ^ hashed >> 32 ^ word) * 0x9E3779B97F4A7C15ULL
        index += 8
    hashed = (hashed ^ hashed >> 32) * 0x9E3779B97F4A7C15ULL >> 34
    return hashed << 1 | (seen & 0x8080808080808080ULL != 0)
