"""SnooperText finds the lines, and Tesseract reads them."""

from dataclasses import replace

from ...options.reading import ReadingSettings
from ..explain import Explainer
from ..heatmap import grown
from ..lines import Line, Word, size_of
from ..scene import Scene
from ..seam import join_across_seam
from ..tesseract import TesseractReader
from .detector import Detector
from .pyramid import pyramid

# A word's support is Tesseract's confidence plus this share of its line's strength.
STRENGTH_WEIGHT = 0.7
LEAST_SUPPORT = 0.8
# Tesseract reads a letter or two into anything, and any word into a line of a few pixels. Those need more.
SHORT_LINE, LOW_LINE, DOUBTFUL_SUPPORT = 2, 10, 1.25
# Round a word's ink, in its heights: the blurred edges of its letters.
RIM = 0.025


class Snooper:
    def __init__(self, settings: ReadingSettings) -> None:
        self._reader = TesseractReader(settings.language)
        self._detector = Detector.load()
        self._thorough = settings.thorough

    def read(self, scene: Scene, explainer: Explainer | None = None) -> list[Line]:
        candidates = self._detector.find(scene, pyramid(scene, self._thorough), explainer)
        quads = join_across_seam([candidate.quad for candidate in candidates], scene.camera)
        strengths = {id(candidate.quad): candidate.strength for candidate in candidates}
        lines = []
        for line in self._reader.read(scene, quads, least_confidence=0):
            # A line that was joined across the seam has a new quad, and only Tesseract to speak for it.
            if words := supported_words(line, strengths.get(id(line.quad), 0.0)):
                lines.append(Line(line.quad, tuple(map(_with_rim, words))))
        return lines


def supported_words(line: Line, strength: float) -> list[Word]:
    """The words that the reader and the detector believe in together."""
    doubtful = sum(map(str.isalnum, line.text)) <= SHORT_LINE or size_of(line.quad)[1] < LOW_LINE
    needed = DOUBTFUL_SUPPORT if doubtful else LEAST_SUPPORT
    return [word for word in line.words if word.confidence + STRENGTH_WEIGHT * strength >= needed]


def _with_rim(word: Word) -> Word:
    rim = RIM * size_of(word.quad)[1]
    return replace(word, quad=grown(word.quad, rim, rim))


def load(settings: ReadingSettings) -> Snooper:
    return Snooper(settings)
