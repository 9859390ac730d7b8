"""Machine-level primitives, for the engine when it runs uncompiled.

This module is never compiled. Compiled modules inline the twins in native.pxd instead, for which
an array is a C pointer. A pointer does not keep its memory alive: whoever holds one holds the
buffer too.
"""

from __future__ import annotations

from array import array
from contextlib import nullcontext
from mmap import mmap
from typing import Any, TypeAlias

Memory: TypeAlias = bytes | bytearray | memoryview | mmap

nogil = nullcontext()
"""Stands in for `cython.nogil`."""

PADDING = 32
"""Bytes past the end of a word that may be read or overwritten, to move words in whole steps."""


def u8(memory: Memory | array[Any]) -> memoryview:
    return memoryview(memory).cast("B")


def u16(memory: Memory) -> memoryview:
    return u8(memory).cast("H")


def i16(memory: Memory) -> memoryview:
    return u8(memory).cast("h")


def i32(memory: Memory | array[int]) -> memoryview:
    return u8(memory).cast("i")


def i64(memory: Memory) -> memoryview:
    return u8(memory).cast("q")


def u64(memory: Memory) -> memoryview:
    return u8(memory).cast("Q")


def f64(memory: Memory | array[float]) -> memoryview[float]:
    return u8(memory).cast("d")


def skip(data: memoryview, size: int) -> memoryview:
    return data[size:]


def to_bytes(data: memoryview, start: int, size: int) -> bytes:
    return bytes(data[start : start + size])


def to_str(data: memoryview, start: int, size: int) -> str:
    return str(data[start : start + size], "utf-8", "replace")


def store_points(points: memoryview, text: str) -> None:
    """Writes a string's code points, then zero."""
    for at, character in enumerate(text + "\0"):
        points[at] = ord(character)


def load32(data: memoryview, at: int) -> int:
    return int.from_bytes(data[at : at + 4], "little")


def load64(data: memoryview, at: int) -> int:
    return int.from_bytes(data[at : at + 8], "little")


def swap_bytes(value: int) -> int:
    return int.from_bytes(value.to_bytes(8, "little"), "big")


def store32(data: memoryview, at: int, value: int) -> None:
    data[at : at + 4] = (value & 0xFFFFFFFF).to_bytes(4, "little")


def store64(data: memoryview, at: int, value: int) -> None:
    data[at : at + 8] = value.to_bytes(8, "little")


def move(target: memoryview, at: int, source: memoryview, start: int, size: int) -> None:
    target[at : at + size] = source[start : start + size]


def copy_word(target: memoryview, at: int, source: memoryview, start: int, size: int) -> None:
    """As `move`, but may run into the padding of both arrays."""
    move(target, at, source, start, size)


def move_eight_plus(target: memoryview, at: int, source: memoryview, start: int, plus: int) -> None:
    """Copies eight 32-bit numbers, adding to each."""
    for index in range(8):
        target[at + index] = source[start + index] + plus


def equal(left: memoryview, at: int, right: memoryview, start: int, size: int) -> bool:
    return left[at : at + size] == right[start : start + size]


def find(data: memoryview, byte: int, start: int, stop: int) -> int:
    """Where `byte` first occurs from `start`, or else `stop`."""
    return next((at for at in range(start, stop) if data[at] == byte), stop)


def bit(index: int) -> int:
    return 1 << index


def low_bits(count: int) -> int:
    """A mask of `count` bits, up to 63."""
    return (1 << count) - 1


def lowest_bit(bits: int) -> int:
    return highest_bit(bits & -bits)


def highest_bit(bits: int) -> int:
    return bits.bit_length() - 1


def mix(state: int, value: int) -> int:
    """One step of a 64-bit hash, whose top bits are the best mixed."""
    return (state ^ state >> 32 ^ value) * 0x9E3779B97F4A7C15 & 0xFFFFFFFFFFFFFFFF


def prefetch(array: memoryview, index: int) -> None:
    """A hint that `array[index]` is needed soon."""


def prefetch_byte(data: memoryview, at: int) -> None:
    """As `prefetch`, for an array of bytes."""


def prefetch_item(items: list[str], index: int) -> None:
    """As `prefetch`, for the object that a list holds."""


def append_item(target: list[str], source: list[str], index: int) -> None:
    target.append(source[index])
