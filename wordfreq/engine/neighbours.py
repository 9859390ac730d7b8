"""The characters that stand beside a string's occurrences."""

from array import array
from collections.abc import Iterable
from math import sqrt

from wordfreq.engine import native
from wordfreq.engine.places import Places


class Neighbours:
    """The characters at `offset` from the places, in order of first appearance."""

    def __init__(self, text: Places, places: "array[int]", offset: int) -> None:
        self.text, self.total, self.size = text, len(places), 0
        source, marks, met = native.i32(places), self.text.marks, self.text.met
        for index in range(self.total):
            code = self.text._code(source[index] + offset)
            if not marks[code]:
                met[self.size] = code
                self.size += 1
            marks[code] += 1
        self.memory = bytearray(8 * self.size)
        self.pairs = native.i32(self.memory)  # A character's number, and then its count.
        self.pauses, self.top_count = self.total, 0
        for index in range(self.size):
            code = met[index]
            self.pairs[2 * index], self.pairs[2 * index + 1] = code, marks[code]
            if self.text.is_letter[code]:
                self.pauses -= marks[code]
                self.top_count = max(self.top_count, marks[code])
            marks[code] = 0

    @property
    def pause_share(self) -> float:
        """How often the clause starts or ends here."""
        return float(self.pauses) / self.total

    @property
    def top_share(self) -> float:
        """How often the commonest letter stands here: near 1 inside a word."""
        return float(self.top_count) / self.total

    def count(self, chars: Iterable[str]) -> int:
        """How often any of `chars` stands here."""
        found = 0
        for char in chars:
            code = self.text._code_of(char)
            for index in range(self.size if code else 0):
                if self.pairs[2 * index] == code:
                    found += self.pairs[2 * index + 1]
        return found

    def frequent(self, least: int) -> list[str]:
        """The characters that stand here at least so often."""
        found = []
        for index in range(self.size):
            if self.pairs[2 * index + 1] >= least:
                found.append(self.text.alphabet[self.pairs[2 * index]])
        return found

    def weigh(self, table: "array[float]") -> float:
        """The sum over all occurrences of a value from `Places.table`."""
        values, total = native.f64(table), 0.0
        for index in range(self.size):
            total += values[self.pairs[2 * index]] * self.pairs[2 * index + 1]
        return total


def shares(text: Places, sides: Iterable[Neighbours]) -> dict[str, float]:
    """Each character's share among `sides`, damped so that no single string dominates."""
    memory = [bytearray(8 * len(text.alphabet)), bytearray(8 * len(text.alphabet))]
    sums, largest = native.f64(memory[0]), native.f64(memory[1])
    met: list[int] = []
    for side in sides:
        damping = sqrt(side.total)
        for index in range(side.size):
            code, weight = side.pairs[2 * index], side.pairs[2 * index + 1] / damping
            if not sums[code]:
                met.append(code)
            sums[code] += weight
            largest[code] = max(largest[code], weight)
    # The largest contribution is discounted, or 司马 alone would make 懿 a sign of a name.
    kept = {text.alphabet[code]: sums[code] - 0.9 * largest[code] for code in met}
    total = sum(kept.values())
    return {char: each / total for char, each in kept.items()}
