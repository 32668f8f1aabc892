"""PP-OCR's reader: the words on one line, at a glance or with care."""

import hashlib
import logging
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import yaml

from ...camera import Floats
from ...errors import StreetTextError
from ...home import home_folder
from ...output import replacing
from ...pixels.picture import Pixels
from ..lines import Quad
from ..network import Network
from ..scene import Scene
from .models import DESCRIPTION
from .scripts import Script
from .spelling import Spelling, spell

COLUMN_WIDTH = 8
PROOF_TEXT = "Market 47"


@dataclass(frozen=True, slots=True)
class Framing:
    """How a line is shown to a network, in pixels."""

    height: int
    text_height: int
    margin: int  # of the image, at each end
    padding: int  # of plain grey at the end, which the network nearly always saw in training


GLANCE = Framing(height=32, text_height=27, margin=9, padding=8)
STUDY = Framing(height=48, text_height=34, margin=11, padding=32)


class Reader:
    """Studies with the published network, and glances with a lightened copy where there is one."""

    def __init__(self, model: Path, script: Script) -> None:
        self._network = Network(model)
        characters = ["", *_dictionary(model, self._network), " "]
        if self._network(_batch(np.zeros((STUDY.height, 16), np.uint8), STUDY)).shape[-1] != len(characters):
            raise StreetTextError(f"The list of characters doesn't belong to the model {model}.")
        self._classes = np.flatnonzero([script.has(character) for character in characters])
        self._characters = [characters[index] for index in self._classes]
        self._light: Network | None = None
        if script.reader == "reader" and not self._network.is_on_gpu:
            self._lighten(model)

    @property
    def can_glance(self) -> bool:
        return self._light is not None

    def glance(self, scene: Scene, quad: Quad) -> list[Spelling]:
        return self._read(scene, quad, GLANCE if self._light else STUDY)

    def study(self, scene: Scene, quad: Quad) -> list[Spelling]:
        return self._read(scene, quad, STUDY)

    def _read(self, scene: Scene, quad: Quad, framing: Framing) -> list[Spelling]:
        along, across = framing.margin, (framing.height - framing.text_height) / 2
        cut = scene.cut(
            quad, framing.text_height, (along / framing.text_height, across / framing.text_height)
        )
        return self._spell(cut.pixels, framing)

    def _spell(self, grey: Pixels, framing: Framing) -> list[Spelling]:
        batch = _batch(grey, framing)
        if self._light and framing is GLANCE:
            chances = self._light(batch)[0]
        else:
            # The other scripts' chances are dropped, not shared out: a window that is surely 日 is no sure B.
            chances = self._network(batch)[0][:, self._classes]
        middles = (np.arange(len(chances)) + 0.5) * COLUMN_WIDTH
        return spell(
            chances, self._characters, (middles - framing.margin) / (grey.shape[1] - 2 * framing.margin)
        )

    def _lighten(self, model: Path) -> None:
        """The copy only saves time, so it is done without unless it can be made and shown to read."""
        proof = np.zeros((GLANCE.height, 160), np.uint8)
        cv2.putText(proof, PROOF_TEXT, (8, 25), cv2.FONT_HERSHEY_SIMPLEX, 0.9, 255, 2)
        try:
            self._light = Network(_lightened(model, self._classes))
            if (read := " ".join(word.text for word in self._spell(proof, GLANCE))) != PROOF_TEXT:
                raise ValueError(f"it reads '{PROOF_TEXT}' as '{read}'")
        except Exception as error:  # a folder that is read-only, or a model that was exported in another way
            logging.getLogger(__name__).warning(
                "Reading will be slower: no 8-bit reader was made (%s).", error
            )
            self._light = None


def _batch(grey: Pixels, framing: Framing) -> Floats:
    """Grey reads as well as colour does, and costs a third as much to decode."""
    height, width = grey.shape
    batch = np.zeros((1, 3, height, width + framing.padding + -width % COLUMN_WIDTH), np.float32)
    batch[..., :width] = cv2.normalize(grey, np.empty(0), -1, 1, cv2.NORM_MINMAX, cv2.CV_32F)
    return batch


def _dictionary(model: Path, network: Network) -> list[str]:
    """RapidOCR keeps it inside the model, and the publisher beside it."""
    if "character" in network.metadata:
        return network.metadata["character"].removesuffix("\n").split("\n")
    description = model.with_name(DESCRIPTION)
    try:
        return list(map(str, yaml.safe_load(description.read_bytes())["PostProcess"]["character_dict"]))
    except (OSError, yaml.YAMLError, LookupError, TypeError) as error:
        raise StreetTextError(f"{description} is missing, or lists no characters.") from error


def _lightened(model: Path, classes: Floats) -> Path:
    """Made once, on the user's machine, and named after all that it is made from."""
    recipe = Path(__file__).with_name("lightening.py").read_bytes()
    digest = hashlib.sha256(model.read_bytes() + classes.tobytes() + recipe + bytes([GLANCE.height]))
    path = home_folder() / "cache" / f"light-reader-{digest.hexdigest()[:16]}.onnx"
    if not path.is_file():
        from .lightening import lighten  # slow to import

        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as draft:
            lighten(model, draft, classes, GLANCE.height)
    return path
