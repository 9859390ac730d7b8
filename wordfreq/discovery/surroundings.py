"""How like a name's the characters next to a string are, in this book."""

from collections.abc import Mapping, Sequence
from math import log

from wordfreq.discovery.grammar import JOINER
from wordfreq.engine.neighbours import Neighbours, shares
from wordfreq.engine.places import Places


class Profile:
    """Which characters stand on one side of names more often than beside other strings."""

    def __init__(
        self, text: Places, names: Sequence[Neighbours], others: Mapping[str, float]
    ) -> None:
        self.shares = shares(text, names)
        # The fewer mentions there are to learn from, the less it means that a neighbour is unseen.
        unseen = 0.15 + 0.85 * 150 / (150 + sum(side.total for side in names))
        weights = {
            char: log((1 - unseen) * self.shares.get(char, 0) / share + unseen)
            for char, share in others.items()
        }
        weights[JOINER] = 1  # The dot of a foreign name stands only beside names.
        self._weights = text.table(weights)

    def likeness(self, neighbours: Neighbours) -> float:
        """The mean log odds of a name, drawn towards zero where there is little to go on."""
        return neighbours.weigh(self._weights) / (neighbours.total + 2)
