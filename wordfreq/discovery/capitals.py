"""Finds names in alphabetic text, where capitals give them away."""

import re
from collections import Counter

_WORD = "[A-Za-zÀ-ÖØ-öø-ɏ]"
_CAPITAL = "[A-ZÀ-ÖØ-Þ]"
_REST = f"[a-zß-öø-ɏ]+(?:[A-Z][a-z]+)?(?!{_WORD})"
# After a letter or a comma, so not at the start of a sentence, a speech or a line of verse.
# The capital comes first, since `re` then skips quickly over text that has none.
_INSIDE_SENTENCE = re.compile(
    rf"{_CAPITAL}(?:(?<=[a-z,;] .)|(?<=Mr\. .)|(?<=Mrs\. .)|(?<=[\u3400-\u9fff，].))"
    rf"{_REST}(?: {_CAPITAL}{_REST})*"
)
_LEAST = 3


def capitalised_names(text: str) -> dict[str, int]:
    """Each name, of one word or several (March Hare), with the number of its mentions."""
    runs = Counter(_INSIDE_SENTENCE.findall(text))
    if not runs:
        return {}
    words = Counter(re.findall(f"{_WORD}+", text))
    names = {}
    inside: Counter[str] = Counter()
    for run, count in runs.items():
        parts = run.split()
        # King Lear is only Lear with a title, but a Hare is never anything but a March Hare.
        if len(parts) > 1 and count >= max(_LEAST, min(words[part] for part in parts) / 2):
            names[run] = count
        else:
            inside.update(dict.fromkeys(parts, count))
    for word, count in inside.items():
        if count >= _LEAST and count > 3 * words[word.lower()]:
            names[word] = words[word]
    return names
