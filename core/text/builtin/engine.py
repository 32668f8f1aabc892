"""Puts the scout and Tesseract together."""

from ...options.reading import ReadingSettings
from ..explain import Explainer
from ..lines import Line
from ..scene import Scene
from ..scout.finder import Scout
from ..tesseract import TesseractReader


class BuiltinEngine:
    def __init__(self, settings: ReadingSettings) -> None:
        self._reader = TesseractReader(settings.language)
        self._scout = Scout(settings.thorough)

    def read(self, scene: Scene, explainer: Explainer | None = None) -> list[Line]:
        quads = [find.quad for find in self._scout.find(scene, explainer)]
        lines = self._reader.read(scene, quads)
        if explainer:
            explainer.show("read", scene.grey, [word.quad for line in lines for word in line.words], quads)
        return lines


def load(settings: ReadingSettings) -> BuiltinEngine:
    return BuiltinEngine(settings)
