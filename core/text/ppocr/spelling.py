"""From the reader's answer, the chance of each character in each column of a line, to words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...camera import Floats
from ...folding import fold

# The letter that the reader's blank, spaces and punctuation all count as.
SILENT = 0


@dataclass(frozen=True, slots=True)
class Spelling:
    """One word, with a letter, digit or ampersand in it."""

    text: str
    # The chance that it is right as a search sees it: blind to case, accents and punctuation.
    confidence: float
    letters: tuple[int, ...]
    # The middles of its first and last letters, from 0 at the start of the line to 1 at its end.
    first: float
    last: float


class Alphabet:
    """The reader's characters, the first being blank, grouped into letters: e, E and é are one."""

    def __init__(self, characters: Sequence[str]) -> None:
        self._characters = np.array(characters, object)
        folded = [character if character == "&" else fold(character) for character in characters]
        _, self._letter_of, counts = np.unique(folded, return_inverse=True, return_counts=True)
        self._order, self._starts = self._letter_of.argsort(), counts.cumsum() - counts

    def spell(self, chances: Floats, places: Floats) -> list[Spelling]:
        """Greedy CTC decoding of `chances` (columns, characters), for columns that lie at `places`."""
        pooled = np.add.reduceat(chances[:, self._order], self._starts, axis=1)
        # Each column's likeliest letter, and the likeliest way to write it.
        letters = pooled.argmax(axis=1)
        characters = self._characters[(chances * (self._letter_of == letters[:, None])).argmax(axis=1)]
        is_new = np.where(letters == SILENT, _changes(characters), _changes(letters))
        words = []
        for before, after in pairwise([-1, *np.flatnonzero(characters == " "), len(chances)]):
            columns = np.arange(before + 1, after)
            if len(spoken := columns[letters[columns] != SILENT]):
                text = "".join(characters[columns[is_new[columns]]])
                word = tuple(letters[spoken[is_new[spoken]]].tolist())
                words.append(
                    Spelling(text, _chance_of(word, pooled[columns]), word, *places[spoken[[0, -1]]])
                )
        return words


def _changes(values: Floats) -> Floats:
    return np.append(True, values[1:] != values[:-1])


def _chance_of(letters: tuple[int, ...], pooled: Floats) -> float:
    """CTC's sum over all the ways to lay a word on its columns. Unlike a mean, it sees a dropped letter."""
    states = np.full(2 * len(letters) + 1, SILENT)
    states[1::2] = letters
    may_skip = states[2:] != states[:-2]
    paths = np.zeros(len(states))
    paths[0] = 1
    for column in pooled[:, states]:
        earlier = paths.copy()
        paths[1:] += earlier[:-1]
        paths[2:] += earlier[:-2] * may_skip
        paths *= column
    return min(1.0, float(paths[-2:].sum()))
