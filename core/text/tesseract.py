"""Reads lines with Tesseract."""

import os
import tempfile
from pathlib import Path

import cv2
import numpy as np
import pytesseract
from PIL import Image

from ..errors import StreetTextError
from ..pixels.picture import Pixels
from .lines import Line, Quad, Word, quad_of
from .scene import Scene

TEXT_HEIGHT = 32
MARGIN = (0.3, 0.2)
LEAST_CONFIDENCE = 0.5


class TesseractReader:
    def __init__(self, language: str) -> None:
        # Its threads cost more than they save on single lines, and the pool already fills the cores.
        os.environ["OMP_THREAD_LIMIT"] = "1"
        try:
            pytesseract.get_tesseract_version()
        except pytesseract.TesseractNotFoundError as error:
            raise StreetTextError("Tesseract is not installed.") from error
        self._language = language

    def read(self, scene: Scene, quads: list[Quad]) -> list[Line]:
        """The legible ones among these lines."""
        if not quads:
            return []
        cuts = [scene.cut(quad, TEXT_HEIGHT, MARGIN) for quad in quads]
        first, *others = (Image.fromarray(_dark_on_light(cut.pixels)) for cut in cuts)
        # Starting Tesseract costs as much as a dozen lines, so they go as the pages of one file.
        with tempfile.TemporaryDirectory() as folder:
            pages = Path(folder, "lines.tif")
            first.save(pages, save_all=True, append_images=others)
            table = pytesseract.image_to_data(str(pages), self._language, "--psm 7 -c tessedit_do_invert=0")
        words: list[list[Word]] = [[] for _ in quads]
        for row in table.splitlines()[1:]:
            _, page, *_, left, top, width, height, confidence, text = row.split("\t")
            if float(confidence) >= 100 * LEAST_CONFIDENCE and any(map(str.isalnum, text)):
                box = quad_of(int(left), int(top), int(left) + int(width), int(top) + int(height))
                index = int(page) - 1
                words[index].append(Word(text, float(confidence) / 100, cuts[index].to_scene(box)))
        return [Line(quad, tuple(found)) for quad, found in zip(quads, words, strict=True) if found]


def _dark_on_light(pixels: Pixels) -> Pixels:
    stretched = cv2.normalize(pixels, np.empty_like(pixels), 0, 255, cv2.NORM_MINMAX)
    background = np.median(np.concatenate([stretched[:2].ravel(), stretched[-2:].ravel()]))
    return stretched if background > stretched.mean() else 255 - stretched
