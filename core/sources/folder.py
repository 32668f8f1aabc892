"""Image files, placed by their own tags."""

from collections.abc import Iterator
from pathlib import Path

from ..capture import Capture, ImageFile, LeftOut
from ..errors import ImageError
from ..options.sources import IMAGE_SUFFIXES, SourceSettings
from .clock import Clock
from .files import fingerprint_of, opened, walk
from .geotags import apply_tags
from .header import read_header
from .headings import settle_headings
from .lenses import lens_of
from .sequences import in_time_order
from .shot import Shot


def capture_of(path: Path) -> Capture:
    """One image on its own. Raises ImageError."""
    shot = shot_of(path.absolute(), Clock(SourceSettings()))
    settle_headings([shot])
    return shot.capture()


def shot_of(path: Path, clock: Clock) -> Shot:
    with opened(path) as file:
        fingerprint = fingerprint_of(file)
        header = read_header(file)
    # Turning a phone on its side doesn't make it another camera.
    camera = header.text("Model"), header.text("BodySerialNumber"), header.width * header.height
    shot = Shot(path.name, ImageFile(path), str(camera), fingerprint, lens=lens_of(header))
    apply_tags(shot, header, clock)
    return shot


def find(source: Path, settings: SourceSettings) -> Iterator[Shot | LeftOut]:
    """The images in a folder and those below it, or one image."""
    for found in walk(source) if source.is_dir() else [(source.parent, [source.name])]:
        if isinstance(found, LeftOut):
            yield found
        else:
            yield from find_among(*found, settings)


def find_among(folder: Path, names: list[str], settings: SourceSettings) -> Iterator[Shot | LeftOut]:
    clock = Clock(settings)
    shots = []
    for name in names:
        path = folder / name
        if not is_image(name):
            yield LeftOut(str(path), "Not a JPEG, PNG, TIFF, WebP or HEIC image.")
            continue
        try:
            shot = shot_of(path, clock)
        except ImageError as error:
            yield LeftOut(str(path), str(error), failed=True)
        else:
            shot.group += str(folder)
            shots.append(shot)
    yield from in_time_order(shots)


def is_image(name: str) -> bool:
    # macOS leaves a "._" file of attributes beside each image that it copies to a card.
    return name.lower().endswith(IMAGE_SUFFIXES) and not name.startswith("._")
