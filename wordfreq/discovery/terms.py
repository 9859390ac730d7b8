"""Tells the things that a text dwells on (大床, 怡红院) from its stock phrases (服务态度, 床也)."""

from wordfreq.discovery.default_cut import DefaultCut
from wordfreq.discovery.grammar import NUMERALS
from wordfreq.discovery.lexicon import look_up
from wordfreq.discovery.repeats import Repeat
from wordfreq.discovery.spelling import Spelling, known
from wordfreq.engine.builtin import builtin_measure_words
from wordfreq.engine.grammar import DEGREE_ADVERBS, PARTICLES, SELDOM_IN_NAMES

_GRAMMAR = PARTICLES | SELDOM_IN_NAMES | DEGREE_ADVERBS
_COUNTING = "".join(NUMERALS) + "一两万"
_OWNED = 0.6
"""A string owns a word if it has this share of the word's occurrences."""


class Terms:
    """A story repeats many verbs that the dictionary lacks (大怒, 拨马), so more is asked there."""

    def __init__(self, cut: DefaultCut, spelling: Spelling, is_story: bool) -> None:
        self._cut = cut
        self._spelling = spelling
        self._is_story = is_story
        self._measure_words = tuple(builtin_measure_words())

    def accepts(self, repeat: Repeat) -> bool:
        word = repeat.word
        if max(repeat.before.top_share, repeat.after.top_share) > 0.6 or not self._is_spelled(
            repeat
        ):
            return False
        effect = self._cut.effect(repeat)
        if known(word):  # The segmenter has it already, so forcing it can gain little.
            return effect.breaks <= (0.5 if self._is_story else 0)
        if effect.breaks > 0.3:
            return False
        return effect.whole >= 0.5 or self._may_join(repeat, effect.parts)

    def _is_spelled(self, repeat: Repeat) -> bool:
        """Whether it is spelled like the name of a place or a thing."""
        word, spelling = repeat.word, self._spelling
        if spelling.is_crowd(word) or self._is_quantity(repeat) or word[0] in DEGREE_ADVERBS:
            return False
        if entry := known(word):
            # The dictionary tags many old two-character verbs (传旨, 闻听) as people.
            if entry.is_proper and not (entry.is_person and len(word) == 2):
                return spelling.overuse(word, entry) > 50
            return not self._is_story and entry.is_noun and spelling.overuse(word, entry) > 150
        if spelling.phrasing(word) or word[0] == word[1]:
            return False
        if entry := look_up(word):
            return entry.is_noun and (not self._is_story or spelling.cohesion(word) >= 100)
        if not self._is_story:
            return spelling.cohesion(word) >= 5
        # The characters of a term on every page (三体) are common by its own doing.
        is_everywhere = repeat.count >= max(spelling.length / 2000, 30)
        return spelling.is_nominal(word) and spelling.cohesion(word) >= (
            5 if is_everywhere else 200
        )

    def _is_quantity(self, repeat: Repeat) -> bool:
        """Whether it is 三小时, or 块钱 after a number."""
        rest = repeat.word.lstrip(_COUNTING)
        if not rest.startswith(self._measure_words):
            return not rest
        digits = [each for each in repeat.before.frequent(1) if each.isdigit() or each in _COUNTING]
        return rest != repeat.word or repeat.before.count(digits) > repeat.count / 2

    def _may_join(self, repeat: Repeat, parts: tuple[str, ...]) -> bool:
        """Whether joining them takes the count of no word that has a life of its own here."""
        owned = [part for part in parts if repeat.count >= _OWNED * self._cut.counts.get(part)]
        for part in parts:
            entry = known(part) if len(part) > 1 else None
            if part in _GRAMMAR or (entry and not (entry.is_noun and part in owned)):
                return False
        return bool(owned) and self._spelling.is_nominal(repeat.word)
