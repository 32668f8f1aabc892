"""SnooperText finds the lines, and Tesseract reads them."""

import numpy as np

from ...options.reading import ReadingSettings
from ..explain import Explainer
from ..lines import Line, Word
from ..scene import Scene
from ..seam import join_across_seam
from ..tesseract import TesseractReader
from .detector import Detector
from .merging import Candidate
from .pyramid import pyramid
from .words import place_words

# A word stands on Tesseract's confidence plus this share of the detector's margin.
MARGIN_WEIGHT = 0.5
LEAST_SUPPORT = 0.55
# Tesseract reads a letter or two into anything, so a line that short needs more.
SHORT_LINE, SHORT_LINE_SUPPORT = 2, 1.1


class Snooper:
    def __init__(self, settings: ReadingSettings) -> None:
        self._reader = TesseractReader(settings.language)
        self._detector = Detector.load()
        self._thorough = settings.thorough

    def read(self, scene: Scene, explainer: Explainer | None = None) -> list[Line]:
        candidates = self._detector.find(scene, pyramid(scene, self._thorough), explainer)
        by_quad = {id(candidate.quad): candidate for candidate in candidates}
        quads = join_across_seam([candidate.quad for candidate in candidates], scene.camera)
        lines = []
        for line in self._reader.read(scene, quads, least_confidence=0):
            # A line that was joined across the seam has a new quad, and only Tesseract to speak for it.
            candidate = by_quad.get(id(line.quad), Candidate(line.quad, np.empty((0, 4)), False, 0.0))
            if words := supported(place_words(line.words, candidate), candidate.strength):
                lines.append(Line(line.quad, words))
        return lines


def supported(words: list[Word], margin: float) -> tuple[Word, ...]:
    """Those of a line's words that the reader and the detector believe in together."""
    length = sum(character.isalnum() for word in words for character in word.text)
    needed = SHORT_LINE_SUPPORT if length <= SHORT_LINE else LEAST_SUPPORT
    return tuple(word for word in words if word.confidence + MARGIN_WEIGHT * margin >= needed)


def load(settings: ReadingSettings) -> Snooper:
    return Snooper(settings)
