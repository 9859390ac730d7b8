"""Tells a longer form of a name (林黛玉) from a name plus an ordinary neighbour (贾母等)."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from wordfreq.discovery.grammar import FAMILY_PART, JOINER, NAME_ENDS, TITLES
from wordfreq.discovery.repeats import Repeat
from wordfreq.discovery.spelling import is_title
from wordfreq.discovery.surroundings import Profile
from wordfreq.engine.grammar import PARTICLES, SELDOM_IN_NAMES, SURNAMES


def without_stems(names: Mapping[str, Repeat]) -> dict[str, Repeat]:
    """Leaves out what mostly begins longer names, as 金俊 begins 金俊武 and 金俊山."""
    sequels: dict[str, set[str]] = defaultdict(set)
    for word in names:
        for cut in range(len(word) - 1, 1, -1):
            if word[cut] in SELDOM_IN_NAMES or word[cut] in PARTICLES:
                break
            sequels[word[:cut]].add(word[cut])
    return {
        word: name
        for word, name in names.items()
        if name.after.count(sequels[word]) < 0.75 * name.count
    }


def bearers(title: Repeat, least: int) -> int:
    """How many surnames it follows `least` times."""
    return len(SURNAMES.intersection(title.before.frequent(least)) - SELDOM_IN_NAMES)


@dataclass(frozen=True)
class KnownNames:
    """The names of a book, as far as they are known, and what stands beside them."""

    names: Mapping[str, Repeat]
    before: Profile
    after: Profile
    repeats: Mapping[str, Repeat]
    least: int

    def is_glued(self, repeat: Repeat) -> bool:
        """Whether it is one of the names with something that is no part of a name."""
        word = repeat.word
        for start in range(len(word) - 1):
            for end in range(start + 2, len(word) + 1):
                name = self.names.get(word[start:end])
                if name is None or name is repeat:
                    continue
                share = (repeat.count - 2) / name.count  # Two mentions are put down to chance.
                if not (
                    self._may_precede(word[:start], name, share)
                    and self._may_follow(word[end:], name, share)
                ):
                    return True
        return False

    def _may_precede(self, head: str, name: Repeat, share: float) -> bool:
        """`share` is the part of the name's mentions that have this head."""
        if not head or head.endswith(JOINER):
            return True
        grammatical = not SELDOM_IN_NAMES.isdisjoint(head[-2:])  # The 莫 of 斯莫列特 is too far.
        if grammatical and share < 10 * self.before.shares.get(head[-1], 0):
            return False
        if FAMILY_PART.fullmatch(head):
            return True
        if grammatical:
            return share >= 0.5
        if is_title(name.word) or bearers(name, self.least) >= 2:
            return True
        # One character may be a rare surname; more are usually a rank or a nickname.
        return share >= (0.1 if len(head) == 1 else 0.3)

    def _may_follow(self, tail: str, name: Repeat, share: float) -> bool:
        if not tail or tail.startswith(JOINER):
            return True
        if tail in TITLES:
            # A family name: 班纳特太太 is not 班纳特先生.
            titled = (self.repeats.get(name.word + title) for title in TITLES)
            return sum(repeat.count for repeat in titled if repeat) >= name.count / 3
        if share < 10 * self.after.shares.get(tail[0], 0):
            return False
        if len(tail) > 1 or tail in SELDOM_IN_NAMES:
            return share >= 0.5
        return tail in NAME_ENDS or share >= 0.15
