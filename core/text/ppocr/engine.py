"""The `ppocr` engine."""

from ...options.reading import ReadingSettings
from ..explain import Explainer
from ..lines import Line
from ..scene import Scene
from ..seam import join_across_seam
from .detector import Detector
from .ink import place_words
from .models import find_model
from .reader import Reader
from .scripts import script_of

BAND = 35.0, -25.0
PANORAMA_PIXELS_PER_DEGREE = 8192 / 360
PHOTO_SIDE = 640
LEAST_CONFIDENCE = 0.3


def load(settings: ReadingSettings) -> "WholeBandEngine":
    return load_whole_band(settings)


def load_whole_band(settings: ReadingSettings) -> "WholeBandEngine":
    script = script_of(settings.language)
    detector, reader = (find_model(key, settings.models) for key in ("detector", script.reader))
    return WholeBandEngine(Detector(detector), Reader(reader, script))


class WholeBandEngine:
    def __init__(self, detector: Detector, reader: Reader) -> None:
        self._detector, self._reader = detector, reader

    def read(self, scene: Scene, explainer: Explainer | None = None) -> list[Line]:
        camera = scene.camera
        scale = PANORAMA_PIXELS_PER_DEGREE / camera.pixels_per_degree
        sheet = scene.sheet(scale if camera.wraps else PHOTO_SIDE / max(camera.width, camera.height), *BAND)
        lines = []
        for quad in join_across_seam(list(map(sheet.to_scene, self._detector.find(sheet.pixels))), camera):
            if words := [
                word for word in self._reader.study(scene, quad) if word.confidence >= LEAST_CONFIDENCE
            ]:
                lines.append(place_words(scene, quad, words))
        return lines
