"""The engines by name.

Each `NAME/engine.py` has `load(settings)`, which gives an `Engine`, or raises to say what it lacks.
"""

from importlib import import_module
from typing import Protocol

from ..errors import StreetTextError, UsageError
from ..options.reading import AUTO_ORDER, ENGINES, ReadingSettings
from .explain import Explainer
from .lines import Line
from .scene import Scene


class Engine(Protocol):
    def read(self, scene: Scene, explainer: Explainer | None = None) -> list[Line]:
        """The scene's lines, each with at least one word, in the scene's pixels."""


def load_engine(settings: ReadingSettings) -> tuple[str, Engine]:
    """The engine that was asked for and its name; for `auto`, the most accurate one that can run."""
    if settings.engine not in ("auto", *ENGINES):
        raise UsageError(f"There is no engine '{settings.engine}'. Choose auto, {', '.join(ENGINES)}.")
    *preferred, last = AUTO_ORDER if settings.engine == "auto" else [settings.engine]
    for name in preferred:
        try:
            return name, _load(name, settings)
        except StreetTextError:
            continue
    return last, _load(last, settings)


def _load(name: str, settings: ReadingSettings) -> Engine:
    return import_module(f".{name}.engine", __package__).load(settings)
