"""What has been read in one scene. Each line gets as many looks as it needs, and no more."""

from itertools import compress
from typing import NamedTuple

import shapely

from ...folding import fold
from ..lines import Line, Quad, size_of
from ..scene import Scene
from .ink import place_words
from .reader import Reader
from .spelling import Spelling, agreed_words

# Chances of a word: below the first a second look is wasted, and above the second it isn't needed.
HOPELESS, SURE = 0.03, 0.75
# Windows, wheels and poles pass for a character or two.
SHORT_WORD = 2
RINGS_AND_BARS = frozenset(["0", "o", "i", "l", "00", "oo", "ii", "ll"])
WORTH_SCRUTINY = 0.4
# The area that two quads must share: of the smaller for the same ink, of the two together for the same line.
SAME_INK, SAME_LINE = 0.4, 0.6


class Standard(NamedTuple):
    """The least chances at which words are kept."""

    usual: float
    in_short_line: float


STRICT = Standard(0.35, 0.8)
# Doubtful small text is a blur. Doubtful large text that is surely there is only oddly styled.
LENIENT = Standard(0.1, 0.5)
LARGE_HEIGHT = 32
# The scout's reading must be clearly better than the detector's, whose quads are the truer.
HANDICAP = 0.75


class _Reading(NamedTuple):
    quad: Quad
    shape: shapely.Geometry
    words: list[Spelling]
    worth: float

    def repeats(self, other: "_Reading") -> bool:
        """Whether both are of the same ink. Small print may lie within a large line's quad, though."""
        if (self.shape & other.shape).area <= SAME_INK * min(self.shape.area, other.shape.area):
            return False
        lower, higher = sorted(size_of(reading.quad)[1] for reading in (self, other))
        ours, theirs = (fold("".join(word.text for word in reading.words)) for reading in (self, other))
        return higher < 2 * lower or ours in theirs or theirs in ours


class Transcript:
    def __init__(self, scene: Scene, reader: Reader) -> None:
        self._scene, self._reader = scene, reader
        self._readings: list[_Reading] = []
        self._settled: list[shapely.Geometry] = []

    def read(self, quad: Quad, is_surely_text: bool = False) -> bool:
        """Read a line, unless that has been done beyond doubt. Returns whether it now has."""
        shape = shapely.convex_hull(shapely.multipoints(quad))
        met = compress(self._settled, shapely.intersects(self._settled, shape))
        if any((shape & other).area > SAME_LINE * (shape | other).area for other in met):
            return True
        words = self._words_on(quad)
        is_large = size_of(quad)[1] >= LARGE_HEIGHT
        if kept := _kept(words, LENIENT if is_surely_text and is_large else STRICT):
            worth = sum(word.worth for word in kept) * (1 if is_surely_text else HANDICAP)
            self._readings.append(_Reading(quad, shape, kept, worth))
        if is_settled := bool(kept) and _are_sure(words):
            self._settled.append(shape)
        return is_settled

    def lines(self) -> list[Line]:
        """Of readings that repeat each other, only the one that promises the most right letters."""
        readings = sorted(self._readings, key=lambda reading: -reading.worth)
        nearby = shapely.STRtree([reading.shape for reading in readings])
        chosen: dict[int, _Reading] = {}
        for index, reading in enumerate(readings):
            if not any(
                reading.repeats(chosen[other]) for other in nearby.query(reading.shape) if other in chosen
            ):
                chosen[index] = reading
        return [place_words(self._scene, reading.quad, reading.words) for reading in chosen.values()]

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
