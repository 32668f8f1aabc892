"""What has been read in one scene. Each line gets as many looks as it needs, and no more."""

from typing import NamedTuple

import numpy as np
import shapely

from ...folding import fold
from ..lines import Line, Quad, size_of
from ..scene import Scene
from ..scout.finder import Find, without_repeats
from .ink import place_words
from .reader import Reader
from .spelling import Spelling, agreed_words

# Chances of a word: below the first a second look is wasted, and above the second it isn't needed.
HOPELESS, SURE = 0.03, 0.75
# Windows, wheels and poles pass for a character or two.
SHORT_WORD = 2
RINGS_AND_BARS = frozenset(["0", "o", "i", "l", "00", "oo", "ii", "ll"])
WORTH_SCRUTINY = 0.4
# Quads that share this much of their joint area hold the same line.
SAME_LINE = 0.6


class Standard(NamedTuple):
    """The least chances at which words are kept."""

    usual: float
    in_short_line: float


STRICT = Standard(0.35, 0.8)
# Doubtful small text is a blur. Doubtful large text that is surely there is only oddly styled.
LENIENT = Standard(0.1, 0.5)
LARGE_HEIGHT = 32


class Transcript:
    def __init__(self, scene: Scene, reader: Reader) -> None:
        self._scene, self._reader = scene, reader
        self._readings: list[tuple[Quad, list[Spelling]]] = []
        self._settled: list[shapely.Geometry] = []

    def read(self, quad: Quad, is_surely_text: bool = False) -> bool:
        """Read a line, unless that has been done beyond doubt. Returns whether it now has."""
        shape = shapely.convex_hull(shapely.multipoints(quad))
        met = np.compress(shapely.intersects(self._settled, shape), self._settled)
        if any((shape & other).area > SAME_LINE * (shape | other).area for other in met):
            return True
        words = self._words_on(quad)
        is_large = size_of(quad)[1] >= LARGE_HEIGHT
        kept = _kept(words, LENIENT if is_surely_text and is_large else STRICT)
        if kept:
            self._readings.append((quad, kept))
        if is_settled := bool(kept) and _are_sure(words):
            self._settled.append(shape)
        return is_settled

    def lines(self) -> list[Line]:
        """Where several readings overlap, only the one that promises the most right letters."""
        words_of = {id(quad): words for quad, words in self._readings}
        finds = [Find(quad, sum(word.worth for word in words)) for quad, words in self._readings]
        return [place_words(self._scene, quad, words_of[id(quad)]) for quad, _ in without_repeats(finds)]

    def _words_on(self, quad: Quad) -> list[Spelling]:
        glance = self._reader.glance(self._scene, quad)
        if _is_short(glance.words):
            if _kept(glance.words, Standard(WORTH_SCRUTINY, WORTH_SCRUTINY)):
                return agreed_words([glance, self._reader.scrutinise(self._scene, quad)])
        elif not _are_sure(glance.words) and any(word.confidence >= HOPELESS for word in glance.words):
            return agreed_words([glance, self._reader.study(self._scene, quad)])
        return glance.words


def _kept(words: list[Spelling], standard: Standard) -> list[Spelling]:
    words = [word for word in words if word.confidence >= standard.usual]
    if not _is_short(words):
        return words
    words = [word for word in words if word.confidence >= standard.in_short_line]
    return words if any(fold(word.text) not in {"", *RINGS_AND_BARS} for word in words) else []


def _is_short(words: list[Spelling]) -> bool:
    return all(len(word.letters) <= SHORT_WORD for word in words)


def _are_sure(words: list[Spelling]) -> bool:
    return all(word.confidence >= SURE for word in words)
