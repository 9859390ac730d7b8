"""Where strings occur in a text. Places count characters, and come in rising order."""

import sys
from array import array
from collections.abc import Collection, Iterable, Mapping

from wordfreq.engine import native
from wordfreq.engine.memory import zeros
from wordfreq.engine.tally import Tally

_POINTS = sys.maxunicode + 1
_ZERO = array("i", [0])


class Places:
    """Characters are numbered as they first appear, so that a table by character is short.

    Number 0 is NUL, which also stands beyond either end of the text.
    """

    def __init__(self, text: str) -> None:
        self.text, self.length = text, len(text)
        self.memory = [zeros(4 * size) for size in (self.length + 1, _POINTS, _POINTS)]
        self.codes = native.i32(self.memory[0])
        self.code_of_point = native.i32(self.memory[1])
        counts = native.i32(self.memory[2])
        native.store_points(self.codes, text)
        self.alphabet = ["\0"]
        for place in range(self.length):
            point = self.codes[place]
            if point and not self.code_of_point[point]:
                self.code_of_point[point] = len(self.alphabet)
                self.alphabet.append(chr(point))
            self.codes[place] = self.code_of_point[point]
            counts[self.codes[place]] += 1
        self.characters = {}
        for code in range(len(self.alphabet)):
            if counts[code]:
                self.characters[self.alphabet[code]] = counts[code]
        self.memory += [self._flags(filter(str.isalpha, self.alphabet))]
        self.memory += [bytearray(4 * len(self.alphabet)), bytearray(4 * len(self.alphabet))]
        self.is_letter = native.u8(self.memory[3])
        self.marks = native.i32(self.memory[4])  # Scratch, by character, and zero between uses.
        self.met = native.i32(self.memory[5])

    def table(self, values: Mapping[str, float]) -> "array[float]":
        """The values by character number, with zero for the other characters."""
        return array("d", [values.get(char, 0) for char in self.alphabet])

    def count_pairs(
        self, firsts: Iterable[str], seconds: Iterable[str], not_after: Iterable[str] = ()
    ) -> dict[str, int]:
        """Counts what `(?<![not_after])[firsts][seconds]` matches, in order of first appearance."""
        flags = [self._flags(firsts), self._flags(seconds), self._flags(not_after)]
        is_first, is_second = native.u8(flags[0]), native.u8(flags[1])
        is_barred = native.u8(flags[2])
        counts, codes = Tally(), self.codes
        key = zeros(8 + native.PADDING)
        pair = native.u8(key)
        first_places: list[int] = []
        place = 0
        while place < self.length - 1:
            fits = is_first[codes[place]] & is_second[codes[place + 1]]
            if fits and not is_barred[self._code(place - 1)]:
                _store_pair(pair, codes[place], codes[place + 1])
                if not counts.count_of(pair, 0, 8):
                    first_places.append(place)
                counts.add_word(pair, 0, 8, 1)
                place += 1
            place += 1
        found = {}
        for place in first_places:
            _store_pair(pair, codes[place], codes[place + 1])
            found[self.text[place : place + 2]] = counts.count_of(pair, 0, 8)
        return found

    def of_pairs(self, pairs: Collection[str]) -> "list[array[int]]":
        """The places of each of these different strings of two characters of the text."""
        numbers, codes = Tally(), self.codes
        memory = [zeros(8 + native.PADDING), zeros(4 * self.length + 4)]
        key, groups = native.u8(memory[0]), native.i32(memory[1])
        for number, pair in enumerate(pairs, 1):
            _store_pair(key, self._code_of(pair[0]), self._code_of(pair[1]))
            numbers.add_word(key, 0, 8, number)
        for place in range(self.length - 1):
            _store_pair(key, codes[place], codes[place + 1])
            groups[place] = numbers.count_of(key, 0, 8)
        return _gather(groups, self.length, len(pairs), None)

    def split(self, places: "array[int]", offset: int, chars: list[str]) -> "list[array[int]]":
        """For each of `chars`, those of the places that have it at `offset`."""
        memory = bytearray(4 * len(places) + 4)
        groups, source = native.i32(memory), native.i32(places)
        for number, char in enumerate(chars, 1):
            self.marks[self._code_of(char)] = number
        for index in range(len(places)):
            groups[index] = self.marks[self._code(source[index] + offset)]
        for char in chars:
            self.marks[self._code_of(char)] = 0
        return _gather(groups, len(places), len(chars), places)

    def _flags(self, chars: Iterable[str]) -> bytearray:
        flags = bytearray(len(self.alphabet))
        for char in chars:
            flags[self._code_of(char)] = True
        flags[0] = False
        return flags

    def _code(self, place: int) -> int:
        return self.codes[place] if 0 <= place < self.length else 0

    def _code_of(self, char: str) -> int:
        return self.code_of_point[ord(char)]


def unclaimed(places: "array[int]", size: int, claimed: bytearray) -> "array[int]":
    """Those places where neither end of a string of that size is marked in `claimed`."""
    kept = places[:]
    target, marked, count = native.i32(kept), native.u8(claimed), 0
    for index in range(len(kept)):
        target[count] = target[index]
        count += not (marked[target[index]] | marked[target[index] + size - 1])
    return kept[:count]


def _store_pair(key: memoryview, first: int, second: int) -> None:
    native.store64(key, 0, first + (second << 32))


def _gather(
    groups: memoryview, size: int, count: int, places: "array[int] | None"
) -> "list[array[int]]":
    """Sorts `places`, or else all places, into groups numbered from 1. Group 0 is dropped."""
    memory, ordered = bytearray(4 * (count + 2)), _ZERO * (size + 1)
    ends, target = native.i32(memory), native.i32(ordered)
    for index in range(size):
        ends[groups[index] + 1] += 1
    for group in range(count + 1):
        ends[group + 1] += ends[group]
    source = target if places is None else native.i32(places)
    for index in range(size):
        target[ends[groups[index]]] = index if places is None else source[index]
        ends[groups[index]] += 1
    return [ordered[ends[group] : ends[group + 1]] for group in range(count)]
