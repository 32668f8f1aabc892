"""The options that say how images are read."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .declaration import Kind, setting

ENGINES = ("ppocr", "builtin", "snooper", "stroke")
AUTO_ORDER = ("ppocr", "builtin")


@dataclass(frozen=True)
class ReadingSettings:
    engine: str = setting(
        Kind.CHOICE,
        "Engine",
        "What finds and reads the text. 'auto' takes the most accurate one that is installed.",
        "auto",
        choices=("auto", *ENGINES),
    )
    language: str = setting(
        Kind.TEXT,
        "Language",
        "The languages of the signs, as Tesseract's codes joined by '+', such as eng, fra+deu or jpn.",
        "eng",
    )
    thorough: bool = setting(
        Kind.FLAG, "Thorough", "Take longer, and find more of the small and faint text.", False
    )
    models: Path | None = setting(
        Kind.FOLDER,
        "PP-OCR models",
        "A folder that holds PP-OCR's models, in the publisher's or RapidOCR's layout.",
        advanced=True,
    )
