"""From the reader's answer, the chance of each class in each column of a line, to words."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ...camera import Floats

# The first class stands for no character, and the last for a space.
BLANK, SPACE = 0, -1


@dataclass(frozen=True, slots=True)
class Spelling:
    """One word, with a letter, digit or ampersand in it."""

    text: str
    confidence: float  # the reader's chance that it is spelled exactly so
    # The middles of its first and last such characters, from 0 at the start of the line to 1 at its end.
    first: float
    last: float


def spell(chances: Floats, characters: Sequence[str], places: Floats) -> list[Spelling]:
    """Greedy CTC decoding of `chances` (columns, classes), for columns that lie at `places`."""
    best = chances.argmax(axis=1)
    spaces = np.flatnonzero(best == len(characters) - 1)
    words = []
    for before, after in pairwise([-1, *spaces, len(best)]):
        columns = np.arange(before + 1, after)
        inked = columns[best[columns] != BLANK]
        starts = inked[np.diff(best, prepend=-1)[inked] != 0]
        letters = [column for column in inked if (text := characters[best[column]]).isalnum() or text == "&"]
        if letters:
            text = "".join(characters[index] for index in best[starts])
            confidence = _chance_of(best[starts], chances[columns])
            words.append(Spelling(text, confidence, places[letters[0]], places[letters[-1]]))
    return words


def _chance_of(classes: Floats, chances: Floats) -> float:
    """CTC's sum over all the ways to lay a word on its columns. Unlike a mean, it sees a dropped letter."""
    states = np.full(2 * len(classes) + 1, BLANK)
    states[1::2] = classes
    emitted = chances[:, states].astype(float)
    emitted[:, ::2] += chances[:, [SPACE]]  # Doubt about a space is no doubt about the letters.
    may_skip = states[2:] != states[:-2]
    paths = np.zeros(len(states))
    paths[0] = 1
    for column in emitted:
        earlier = paths.copy()
        paths[1:] += earlier[:-1]
        paths[2:] += earlier[:-2] * may_skip
        paths *= column
    return min(1.0, float(paths[-2:].sum()))
