"""Runs one peer, with its default settings, in the peers' own environment: `python -m … NAME`."""

import subprocess
import sys
from collections.abc import Callable
from itertools import groupby
from pathlib import Path
from typing import Any

from PIL import Image

from .meter import PlainLine, serve

Reader = Callable[[Path], list[PlainLine]]


def tesseract() -> Reader:
    def read(path: Path) -> list[PlainLine]:
        # Sparse text is its best mode for photos; the default expects a page.
        command = ["tesseract", str(path), "-", "--psm", "11", "tsv"]
        table = subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout
        rows = [row.split("\t") for row in table.splitlines()[1:]]
        lines = []
        for _, (line, *words) in groupby(rows, key=lambda row: row[1:5]):
            sure = [word for word in words if float(word[10]) >= 50 and word[11].strip()]
            if sure:
                lines.append((box(line), [(word[11], float(word[10]) / 100, box(word)) for word in sure]))
        return lines

    def box(row: list[str]) -> list[list[float]]:
        return _quad(*map(float, row[6:10]))

    return read


def rapidocr() -> Reader:
    engine = _one_thread_rapidocr()

    def read(path: Path) -> list[PlainLine]:
        # The labels are words, so it is asked for its word boxes.
        result = engine(str(path), return_word_box=True)
        if not getattr(result, "txts", None):
            return []
        lines = zip(result.boxes, result.word_results, strict=False)
        return [(box.tolist(), list(words)) for box, words in lines]

    return read


def panoocr() -> Reader:
    from panoocr import PanoOCR
    from panoocr.engines.rapidocr_engine import RapidOCREngine

    engine = RapidOCREngine()
    engine.ocr = _one_thread_rapidocr()
    pipeline = PanoOCR(engine)

    def read(path: Path) -> list[PlainLine]:
        with Image.open(path) as image:
            per_degree = image.width / 360
        lines: list[PlainLine] = []
        for found in pipeline.recognize(str(path), show_progress=False).results:
            left, top = 180 + found.yaw - found.width / 2, 90 - found.pitch - found.height / 2
            quad = _quad(*(float(angle) * per_degree for angle in (left, top, found.width, found.height)))
            lines.append((quad, [(found.text, found.confidence, quad)]))
        return lines

    return read


def _one_thread_rapidocr() -> Any:
    """More threads would spin while they wait, which costs the peer core-seconds."""
    from rapidocr import RapidOCR

    threads = {f"EngineConfig.onnxruntime.{kind}_op_num_threads": 1 for kind in ("intra", "inter")}
    return RapidOCR(params={"Global.log_level": "error", **threads})


def _quad(left: float, top: float, width: float, height: float) -> list[list[float]]:
    return [[left, top], [left + width, top], [left + width, top + height], [left, top + height]]


if __name__ == "__main__":
    serve({"tesseract": tesseract, "rapidocr": rapidocr, "panoocr": panoocr}[sys.argv[1]]())
