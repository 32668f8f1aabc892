"""The public data sets: where they are, and which parts may be learnt from. docs/benchmarks.md lists them."""

import os
from pathlib import Path

from streettext.core.scoring.labels import LabelledImage, load_labels

_UNSEEN_STREETS = ("lyon_", "amsterdam_002709")
_LAST_TRAINING_GRAPHIC = 50
# One scene in this many is kept back, for choosing settings.
_VALIDATION_EVERY = 5

Images = tuple[LabelledImage, ...]


def data_folder() -> Path:
    folder = os.environ.get("STREETTEXT_DATA")
    if not folder:
        raise SystemExit("Set STREETTEXT_DATA to the folder of public data sets: see docs/benchmarks.md.")
    return Path(folder).resolve()


def is_unseen_street(image: LabelledImage) -> bool:
    return image.path.name.startswith(_UNSEEN_STREETS)


def is_unseen_graphic(image: LabelledImage) -> bool:
    return int(image.path.stem.removeprefix("img_")) > _LAST_TRAINING_GRAPHIC


def unseen_streets(data: Path) -> Images:
    return load_labels(data / "street").where(is_unseen_street).images


def training_streets(data: Path) -> Images:
    """As backgrounds only: their labels are a model's, so their text is masked and never learnt."""
    return load_labels(data / "street").where(lambda image: not is_unseen_street(image)).images


def training_graphics(data: Path) -> Images:
    return load_labels(data / "borndigital").where(lambda image: not is_unseen_graphic(image)).images


def training_scenes(data: Path) -> Images:
    scenes = load_labels(data / "icdar2003/train").images
    return tuple(image for index, image in enumerate(scenes) if index % _VALIDATION_EVERY)
