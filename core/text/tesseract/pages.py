"""Runs Tesseract on many small pages at once."""

import os
import tempfile
from enum import IntEnum
from pathlib import Path

import cv2
import pytesseract

from ...errors import ImageError
from ...pixels.picture import Pixels
from ..lines import Word, quad_of
from .installation import find_tesseract

_WORD_LEVEL = "5"


class Layout(IntEnum):
    """Tesseract's page segmentation modes."""

    LINE = 7  # finds the line on the page, or else reads nothing
    RAW_LINE = 13  # reads the page as it is


class Tesseract:
    def __init__(self, language: str) -> None:
        # Its threads cost more than they save on single lines, and the pool already fills the cores.
        os.environ["OMP_THREAD_LIMIT"] = "1"
        pytesseract.pytesseract.tesseract_cmd = find_tesseract(language)
        self._language = language

    def read(self, pages: list[Pixels], layout: Layout) -> list[list[Word]]:
        """The words on each page, which holds one line, dark on light."""
        if not pages:
            return []
        options = f"--psm {layout.value} -c tessedit_do_invert=0"
        # Starting Tesseract costs as much as a dozen lines, so they go as the pages of one file.
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder, "lines.tif")
            file.write_bytes(cv2.imencodemulti(".tif", pages)[1].tobytes())
            try:
                table = pytesseract.image_to_data(str(file), self._language, options)
            except pytesseract.TesseractError as error:
                raise ImageError(f"Tesseract failed with status {error.status}.") from error
        words: list[list[Word]] = [[] for _ in pages]
        for level, page, *_, x, y, width, height, confidence, text in (
            row.split("\t") for row in table.splitlines()
        ):
            if level == _WORD_LEVEL and any(map(str.isalnum, text)):
                box = quad_of(int(x), int(y), int(x) + int(width), int(y) + int(height))
                words[int(page) - 1].append(Word(text.strip(), float(confidence) / 100, box))
        return words
