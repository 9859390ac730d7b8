"""Finds the people, places and things of a Chinese text.

A name is a repeated string that is spelled like one and stands where this book's other names
stand. Those surroundings are learnt from the clearest names.
"""

import re
from array import array
from collections.abc import Iterator
from functools import cache
from itertools import islice
from math import log10, sqrt

from wordfreq.discovery.default_cut import DefaultCut
from wordfreq.discovery.forms import KnownNames, bearers, without_stems
from wordfreq.discovery.grammar import DETERMINERS, QUOTES, TITLES
from wordfreq.discovery.lexicon import look_up
from wordfreq.discovery.repeats import Repeat, find_repeats
from wordfreq.discovery.spelling import Spelling, is_coined, known
from wordfreq.discovery.surroundings import Profile
from wordfreq.discovery.terms import Terms
from wordfreq.engine.grammar import SAYS, SURNAMES
from wordfreq.engine.neighbours import shares
from wordfreq.engine.places import Places, unclaimed

# A string whose spelling scores no more than this is rejected, whatever its surroundings.
_LOWEST_SPELLING = -1.5
_SPEAKS = SAYS + "问笑"


class NameFinder:
    """`text` is simplified, in lower case, and begins and ends with a line end."""

    def __init__(self, text: str) -> None:
        self._text, self._places = text, Places(text)
        self._least = 3 if len(text) < 30_000 else 4 if len(text) < 200_000 else 5
        # Even the twentieth person of a novel is named about twice this often.
        self._often = max(2 * self._least, len(text) // 20_000)
        repeats = list(find_repeats(self._places, self._least, self._often))
        self._spelling = Spelling(self._places, repeats)
        self._repeats = {r.word: r for r in repeats if not self._spelling.is_phrase(r)}
        self._spelling_score = cache(self._spelling.name_score)

        free = [repeat for repeat in self._repeats.values() if repeat.stands_free]
        self._usual_before = shares(self._places, [repeat.before for repeat in free])
        self._usual_after = shares(self._places, [repeat.after for repeat in free])
        plausible = [
            repeat for repeat in free if self._spelling_score(repeat.word) > _LOWEST_SPELLING
        ]
        clearest = sorted(filter(self._is_clear, plausible), key=lambda repeat: -repeat.count)[:60]
        scores = self._learn(clearest, plausible)
        likely = [r for r in plausible if scores[r] > 0.5 and not self._known.is_glued(r)]
        self._learn(likely, plausible)
        self._cut = DefaultCut(text)
        self._is_story = self._tells_of(likely)
        self._terms = Terms(self._cut, self._spelling, self._is_story)

    def find(self) -> Iterator[tuple[Repeat, bool]]:
        """Each discovery, where it is no part of a longer one, and whether it is someone's name."""
        taken = bytearray(len(self._text))
        for repeat in sorted(self._repeats.values(), key=lambda r: (-len(r.word), -r.count)):
            word, size = repeat.word, len(repeat.word)
            may_be_name = self._spelling_score(word) > _LOWEST_SPELLING
            if not (may_be_name or repeat.count >= 2 * self._least):
                continue
            positions = unclaimed(repeat.positions, size, taken)
            if len(positions) < self._least:
                continue
            # 班纳特 is judged by the mentions that 班纳特太太 and 班纳特先生 have left.
            untouched = len(positions) == repeat.count
            rest = repeat if untouched else Repeat(self._places, word, positions)
            if not rest.stands_free:
                continue
            is_person, may_be_person = self._judge(rest)
            is_term = rest.count >= 2 * self._least and not is_person and self._terms.accepts(rest)
            if (is_person or may_be_person or is_term) and not self._known.is_glued(repeat):
                for at in positions:
                    taken[at : at + size] = b"\1" * size
                yield rest, is_person and not self._is_common_noun(rest)

    def _tells_of(self, names: list[Repeat]) -> bool:
        """Whether the text is about people: its names speak, or it is full of he and she."""
        speeches = sum(name.after.count(_SPEAKS) for name in names)
        pronouns = self._cut.counts.get("他") + self._cut.counts.get("她")
        mentions = sum(name.count for name in names)
        return speeches > 0.008 * mentions or pronouns > 0.004 * len(self._text)

    def _judge(self, repeat: Repeat) -> tuple[bool, bool]:
        """Whether it is someone's name, and failing that whether it may well be."""
        if self._spelling_score(repeat.word) <= _LOWEST_SPELLING:
            return False, False
        is_person = self._score(repeat) > (-0.5 if repeat.word in self._known.names else 0)
        if self._is_story:
            return is_person, not is_person and self._may_be_person(repeat)
        # In reviews or news, the strings that open clauses are topics, and teach nothing of names.
        entry, has_surname = look_up(repeat.word), repeat.word[0] in SURNAMES
        if entry:
            is_long = len(repeat.word) > 2 or not known(repeat.word)
            looks_it = entry.tag == "nrt" or (entry.is_person and has_surname and is_long)
        else:
            looks_it = has_surname and not self._spelling.phrasing(repeat.word)
        if not (looks_it and is_person):
            return False, False
        effect = self._cut.effect(repeat)
        return effect.whole >= 0.5 and effect.breaks <= 0.1, False

    def _learn(self, examples: list[Repeat], candidates: list[Repeat]) -> dict[Repeat, float]:
        """Takes the surroundings of `examples` for a name's, and scores `candidates` by them."""
        examples = [*examples, *self._pronouns()]
        self._before = Profile(self._places, [name.before for name in examples], self._usual_before)
        self._after = Profile(self._places, [name.after for name in examples], self._usual_after)
        scores = {repeat: self._score(repeat) for repeat in candidates}
        names = without_stems({r.word: r for r, score in scores.items() if score > 0})
        self._known = KnownNames(names, self._before, self._after, self._repeats, self._least)
        return scores

    def _pronouns(self) -> Iterator[Repeat]:
        """Pronouns stand where names do, so they add examples in a book with few names."""
        for pronoun in "他她":
            matches = islice(re.finditer(f"{pronoun}(?!们)", self._text), 400)
            if positions := array("i", [match.start() for match in matches]):
                yield Repeat(self._places, pronoun, positions)

    def _is_clear(self, repeat: Repeat) -> bool:
        return (
            self._spelling_score(repeat.word) >= 0.3
            and repeat.before.pause_share >= 0.25
            and repeat.after.pause_share < 0.4
            and repeat.after.top_share < 0.5
        )

    def _score(self, repeat: Repeat) -> float:
        """Above zero for a name. A phrase can match on one side, so the worse side counts most."""
        worse, better = sorted(
            (self._before.likeness(repeat.before), self._after.likeness(repeat.after))
        )
        surroundings = 1.3 * worse + 0.6 * min(better, 1)
        # A string that never opens a clause is likely to be the end of a longer word.
        if repeat.before.pause_share < 0.1 and self._spelling_score(repeat.word) < 0.55:
            surroundings -= 1
        doubt = 1.2 / sqrt(repeat.count)
        # A string on every page or two is more likely a main character than a stock phrase.
        prominence = 0.4 * log10(max(repeat.count * 10_000 / max(len(self._text), 50_000), 1))
        return self._spelling_score(repeat.word) + surroundings + prominence - doubt

    def _may_be_person(self, repeat: Repeat) -> bool:
        """A lower score suffices for a frequent string that the dictionary would cut up."""
        if repeat.count < self._often or not is_coined(repeat.word) or repeat.word[-1] in "吧吗呢":
            return False
        spelling = self._spelling_score(repeat.word)
        is_close = self._score(repeat) + min(spelling, 0) / 2 > -0.4
        return is_close or (spelling > -0.2 and self._is_called_out(repeat))

    def _is_called_out(self, repeat: Repeat) -> bool:
        """Whether a speech often opens with it alone: “悟能，…”."""
        text, size = self._text, len(repeat.word)
        calls = sum(
            text[at - 1] in QUOTES and not text[at + size].isalpha() for at in repeat.positions
        )
        return calls >= repeat.count / 4

    def _is_common_noun(self, repeat: Repeat) -> bool:
        determined = repeat.before.count(DETERMINERS)
        is_word = known(repeat.word) and determined > 0.12 * repeat.count
        is_office = repeat.word in TITLES or bearers(self._repeats[repeat.word], self._least) >= 3
        return bool(is_word) or is_office or self._spelling.is_common_noun(repeat.word)
