cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t

from wordfreq.engine cimport native
from wordfreq.engine.tally cimport Tally

@cython.final
cdef class Places:
    cdef readonly object text
    cdef readonly dict characters
    cdef list memory, alphabet
    cdef int32_t* codes
    cdef int32_t* code_of_point
    cdef int32_t* marks
    cdef int32_t* met
    cdef uint8_t* is_letter
    cdef Py_ssize_t length

    @cython.locals(counts=Tally, place=Py_ssize_t)
    cpdef dict count_pairs(self, object firsts, object seconds, object not_after=*)
    @cython.locals(numbers=Tally)
    cpdef list of_pairs(self, object pairs)
    cpdef list split(self, object places, Py_ssize_t offset, list chars)
    cdef bytearray _flags(self, object chars)
    cdef int32_t _code(self, Py_ssize_t place) noexcept
    cdef int32_t _code_of(self, str char) except -1

@cython.locals(count=Py_ssize_t)
cpdef object unclaimed(object places, Py_ssize_t size, bytearray claimed)
cdef void _store_pair(uint8_t* key, int64_t first, int64_t second) noexcept
cdef list _gather(int32_t* groups, Py_ssize_t size, Py_ssize_t count, object places)
