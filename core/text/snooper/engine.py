"""SnooperText finds the lines, and Tesseract reads them."""

from ...options.reading import ReadingSettings
from ...resources import MODELS
from ..explain import Explainer
from ..lines import Line
from ..scene import Scene
from ..seam import join_across_seam
from ..tesseract import TesseractReader
from .characters import CharacterClassifier
from .hypotheses import propose, segment
from .merging import merge_levels
from .pyramid import pyramid
from .validation import LineValidator

LEAST_MARGIN = -0.3


class Snooper:
    def __init__(self, settings: ReadingSettings) -> None:
        self._reader = TesseractReader(settings.language)
        self._classifier = CharacterClassifier.load(MODELS / "snooper")
        self._validator = LineValidator.load(MODELS / "snooper")
        self._thorough = settings.thorough

    def read(self, scene: Scene, explainer: Explainer | None = None) -> list[Line]:
        hypotheses = propose(segment(pyramid(scene, self._thorough)), self._classifier)
        margins = self._validator.score(hypotheses)
        valid = margins > LEAST_MARGIN
        candidates = merge_levels(
            [each for each, keep in zip(hypotheses, valid, strict=True) if keep], margins[valid]
        )
        return self._reader.read(scene, join_across_seam([each.quad for each in candidates], scene.camera))


def load(settings: ReadingSettings) -> Snooper:
    return Snooper(settings)
