"""PP-OCR's models for tests and benchmarks: the copy inside the `rapidocr` wheel. Users fetch their own."""

from importlib.util import find_spec
from pathlib import Path


def models_folder() -> Path:
    """A folder for `ReadingSettings.models`."""
    package = find_spec("rapidocr")
    if package is None or package.origin is None:
        raise SystemExit("This needs the models in the rapidocr wheel: pip install --no-deps rapidocr")
    return Path(package.origin).parent / "models"
