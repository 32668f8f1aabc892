"""From the reader's answer, the chance of each character in each column of a line, to words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

import numpy as np

from ...camera import Floats
from ...folding import fold

# The letter that the reader's blank, spaces and punctuation all count as.
SILENT = 0

# The stretch of a line that a word has to itself: up to the middles of the gaps on either side.
Room = tuple[float, float]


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

    @property
    def worth(self) -> float:
        """How many right letters it can be expected to bring."""
        return self.confidence * len(self.letters)

    def lies_in(self, room: Room) -> bool:
        return room[0] < (self.first + self.last) / 2 < room[1]


class Alphabet:
    """The reader's characters, the first being blank, grouped into letters: e, E and é are one."""

    def __init__(self, characters: Sequence[str]) -> None:
        self.characters = np.array(characters, object)
        folded = [character if character == "&" else fold(character) for character in characters]
        _, self.letter_of, counts = np.unique(folded, return_inverse=True, return_counts=True)
        self._order, self._starts = self.letter_of.argsort(), counts.cumsum() - counts

    def pooled(self, chances: Floats) -> Floats:
        """The chances (columns, letters), from those of the characters."""
        return np.add.reduceat(chances[:, self._order], self._starts, axis=1)


class Look:
    """One answer: `chances` (columns, characters), for columns that lie at `places` along the line."""

    def __init__(self, chances: Floats, alphabet: Alphabet, places: Floats) -> None:
        self._pooled, self._places = alphabet.pooled(chances), places
        # Each column's likeliest letter, and the likeliest way to write it.
        self._letters = self._pooled.argmax(axis=1)
        ways = chances * (alphabet.letter_of == self._letters[:, None])
        self._characters = alphabet.characters[ways.argmax(axis=1)]
        spaces = np.flatnonzero(self._characters == " ")
        stretches = [slice(before + 1, after) for before, after in pairwise([-1, *spaces, len(chances)])]
        self.words = [word for columns in stretches if (word := self._word_in(columns))]

    def chance_of(self, word: Spelling, room: Room) -> float:
        """How likely this look finds a word, which may be another look's."""
        for own in self.words:
            if own.letters == word.letters and own.lies_in(room):
                return own.confidence
        return _chance_of(word.letters, self._pooled[(self._places > room[0]) & (self._places < room[1])])

    def _word_in(self, columns: slice) -> Spelling | None:
        """Greedy CTC decoding: the best of each column, without the repeats."""
        letters, characters = self._letters[columns], self._characters[columns]
        spoken = letters != SILENT
        if not spoken.any():
            return None
        text = "".join(characters[np.where(spoken, _is_new(letters), _is_new(characters))])
        word = tuple(letters[spoken & _is_new(letters)].tolist())
        first, last = self._places[columns][spoken][[0, -1]]
        return Spelling(text, _chance_of(word, self._pooled[columns]), word, first, last)


class _Candidate(NamedTuple):
    word: Spelling
    room: Room

    def excludes(self, other: "_Candidate") -> bool:
        overlap = self.word.first <= other.word.last and other.word.first <= self.word.last
        return overlap or (self.word.lies_in(other.room) and other.word.lies_in(self.room))


def agreed_words(looks: Sequence[Look]) -> list[Spelling]:
    """The words that several looks at one line favour together, each with its mean chance in them."""
    candidates = [
        _Candidate(replace(word, confidence=fmean(other.chance_of(word, room) for other in looks)), room)
        for look in reversed(looks)  # On case, accents and punctuation, the later look has the say.
        for word, room in zip(look.words, rooms_of(look.words), strict=True)
    ]
    chosen: list[_Candidate] = []
    for candidate in sorted(candidates, key=lambda candidate: -candidate.word.worth):
        if not any(map(candidate.excludes, chosen)):
            chosen.append(candidate)
    return sorted((word for word, _ in chosen), key=lambda word: word.first)


def rooms_of(words: Sequence[Spelling]) -> list[Room]:
    gaps = ((before.last + after.first) / 2 for before, after in pairwise(words))
    return list(pairwise([-np.inf, *gaps, np.inf])) if words else []


def _is_new(values: Floats) -> Floats:
    return np.concatenate([[True], values[1:] != values[:-1]])[: len(values)]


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
