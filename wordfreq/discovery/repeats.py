"""The strings that a text repeats, and what stands beside them."""

import re
from array import array
from collections import Counter
from collections.abc import Iterator

from wordfreq.discovery.grammar import FAMILY_PART, HAN, JOINER, NAME_STARTS
from wordfreq.engine.grammar import PARTICLES, PRONOUNS, SAYS, SELDOM_IN_NAMES
from wordfreq.engine.neighbours import Neighbours
from wordfreq.engine.places import Places

LONGEST = 20
"""Room for a transliterated name with its patronymic."""

_LETTER = f"[{HAN}a-z{JOINER}]"
_SURNAMES = NAME_STARTS - SELDOM_IN_NAMES
# A letter or two can be part of a name (阿Q, K先生); more are a word of their own, but for 阿Sir.
_LATIN_WORD = re.compile("[a-z]{3}")
_LATIN_NAME = re.compile(f"{FAMILY_PART.pattern}[a-z]+")


class Repeat:
    """A string and the places where it occurs."""

    def __init__(self, text: Places, word: str, positions: "array[int]") -> None:
        self.word = word
        self.positions = positions
        self.count = len(positions)
        self.before = Neighbours(text, positions, -1)
        self.after = Neighbours(text, positions, len(word))

    @property
    def stands_free(self) -> bool:
        """False for a part of a longer word."""
        return self.before.top_share <= 0.7 and (self.after.top_share <= 0.8 or self._only_speaks)

    @property
    def _only_speaks(self) -> bool:
        # Shorter strings before a verb of speech are mostly adverbs: 高叫道.
        speeches = self.after.count(SAYS)
        return speeches > 0.8 * self.count and len(self.word) > 2 and self.word[0] in NAME_STARTS


def find_repeats(text: Places, least: int, often: int) -> Iterator[Repeat]:
    """Each string that occurs `least` times and could be spelled like a name.

    Strings with a particle are so many that one must occur `often` times.
    `text` is in lower case, and begins and ends with a line end.
    """
    letters = set(re.findall(_LETTER, "".join(text.characters)))

    def is_enough(word: str, count: int) -> bool:
        particles = 0 if PARTICLES.isdisjoint(word) else sum(char in PARTICLES for char in word)
        return particles < 2 and count >= (often if particles else least)

    # A name opens clauses or has a surname, so starting from those leaves most text unindexed.
    starts = Counter(text.count_pairs(letters - {JOINER}, letters, not_after=letters - {JOINER}))
    starts.update(text.count_pairs(_SURNAMES, letters))
    pairs = [pair for pair in starts if starts[pair] >= least // 2 and pair[0] not in PRONOUNS]
    pending = list(zip(pairs, text.of_pairs(pairs), strict=True))
    while pending:
        word, positions = pending.pop()
        if not is_enough(word, len(positions)) or len(word) > LONGEST:
            continue
        if _LATIN_WORD.search(word) and not _LATIN_NAME.fullmatch(word):
            continue
        repeat = Repeat(text, word, positions)
        is_spoken_of = repeat.count >= often and word[0] in _SURNAMES
        if repeat.before.pauses < least // 2 and not is_spoken_of:
            continue
        if not word.isascii() and not word.endswith(JOINER):
            yield repeat
        if chars := sorted(letters.intersection(repeat.after.frequent(least))):
            longer = text.split(positions, len(word), chars)
            pending += zip([word + char for char in chars], longer, strict=True)
