"""Counting and segmenting text. A counter or segmenter belongs to one thread at a time."""

from functools import cached_property

from wordfreq.engine.assembly import folding_tables
from wordfreq.engine.block import Block
from wordfreq.engine.model import Model
from wordfreq.engine.native import Memory
from wordfreq.engine.recipe import Recipe
from wordfreq.engine.sinks import CountingStream, LineStream, SpanStream, WordStream
from wordfreq.engine.tally import Tally


def _as_model(source: Recipe | Model) -> Model:
    return source if isinstance(source, Model) else Model(source)


class WordCounter:
    def __init__(self, source: Recipe | Model) -> None:
        self.model = _as_model(source)
        self._stream = CountingStream(self.model.tables, self.model.new_cutter())

    def feed(self, utf8: Memory) -> None:
        """Takes the next part of a text, cut anywhere. The compiled engine releases the GIL."""
        self._stream.feed(utf8)

    def end_text(self) -> None:
        self._stream.end_text()

    def tally(self) -> Tally:
        """Ends the text and gives the counts so far, which may go on changing until `reset`."""
        self.end_text()
        return self.model.substitutions.apply(self._stream.tally)

    @property
    def held_bytes(self) -> int:
        return self._stream.tally.held_bytes

    def take(self) -> Tally:
        """Hands over the counts so far. The text goes on, and so may its last word."""
        counted, self._stream.tally = self._stream.tally, Tally()
        return self.model.substitutions.apply(counted)

    def reset(self) -> None:
        self.end_text()
        self._stream.tally = Tally()


class Segmenter:
    def __init__(self, source: Recipe | Model) -> None:
        self.model = _as_model(source)

    def feed(self, utf8: Memory) -> bytes:
        """Takes the next part of a text, and gives the next part of its lines of tokens."""
        self._lines.feed(utf8)
        return self._lines.output.take()

    def end_text(self) -> bytes:
        self._lines.end_text()
        return self._lines.output.take()

    def spans(self, text: str, only: str | None = None) -> list[tuple[str, int, int]]:
        """Each counted word, or each that counts as `only`, with its start and end in `text`."""
        return self._spans.spans(text, only)

    def bounds(self, text: str) -> memoryview:
        """The start and the end of each token in turn, stop words included."""
        return memoryview(self._spans.bounds(text)).cast("q")

    def words(self, text: str) -> list[str]:
        return self._words.words(text)

    @cached_property
    def _lines(self) -> LineStream:
        return self.model.new_stream(LineStream)

    @cached_property
    def _words(self) -> WordStream:
        return self.model.new_stream(WordStream)

    @cached_property
    def _spans(self) -> SpanStream:
        return self.model.new_stream(SpanStream)


def simplify(text: str) -> str:
    """`text` in simplified characters, each in the place of the one that it replaces."""
    block = Block(folding_tables(Recipe("whitespace", simplified=True)))
    return "\n".join(map(block.spell, text.split("\n")))  # A line's arrays stay in the cache.
