"""Reads lines with Tesseract, and gives the doubtful ones a second try."""

from dataclasses import replace

import numpy as np

from ...pixels.picture import Pixels
from ..lines import Line, Quad, Word
from ..scene import Scene
from .pages import Layout, Tesseract

TEXT_HEIGHT = 32
MARGIN = (0.2, 0.12)
LEAST_CONFIDENCE = 0.5
SURE = 0.85


class TesseractReader:
    def __init__(self, language: str) -> None:
        self._tesseract = Tesseract(language)

    def read(self, scene: Scene, quads: list[Quad], least_confidence: float = LEAST_CONFIDENCE) -> list[Line]:
        """The legible ones among these lines, each with the very quad that it was asked for by."""
        cuts = [scene.cut(quad, TEXT_HEIGHT, MARGIN) for quad in quads]
        pages = [_dark_on_light(cut.pixels) for cut in cuts]
        readings = self._tesseract.read(pages, Layout.WHOLE_PAGE_IS_THE_LINE)
        doubtful = [
            index for index, words in enumerate(readings) if any(it.confidence < SURE for it in words)
        ]
        again = self._tesseract.read([pages[index] for index in doubtful], Layout.FIND_THE_LINE)
        for index, words in zip(doubtful, again, strict=True):
            readings[index] = max(readings[index], words, key=_merit)
        lines = []
        for quad, cut, words in zip(quads, cuts, readings, strict=True):
            kept = [
                replace(it, quad=cut.to_scene(it.quad)) for it in words if it.confidence >= least_confidence
            ]
            if kept:
                lines.append(Line(quad, tuple(kept)))
        return lines


def _merit(words: list[Word]) -> float:
    return sum(word.confidence**2 * sum(map(str.isalnum, word.text)) for word in words)


def _dark_on_light(pixels: Pixels) -> Pixels:
    darkest, lightest = np.percentile(pixels, [1, 99])
    stretched = ((pixels - darkest) * (255 / max(lightest - darkest, 1))).clip(0, 255).astype(np.uint8)
    background = np.median([stretched[:3], stretched[-3:]])
    return stretched if background > stretched[8:-8].mean() else 255 - stretched
