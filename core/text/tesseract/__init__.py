"""Reading lines with Tesseract, whichever detector found them."""

from .reader import TesseractReader

__all__ = ["TesseractReader"]
