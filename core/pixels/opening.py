"""From a capture's locator to its pixels."""

import io

from ..camera import Camera
from ..capture import Capture, ImageFile, Locator
from ..sources.files import opened
from ..sources.header import read_header
from ..sources.lenses import lens_of
from .picture import EncodedPicture, Picture


def open_capture(capture: Capture) -> tuple[Picture, Camera]:
    """Raises ImageError for an image that is missing, damaged or out of reach."""
    assert isinstance(capture.locator, ImageFile)
    with opened(capture.locator.path) as file:
        data = file.read()
    picture = EncodedPicture(data)
    return picture, Camera(capture.lens or lens_of(read_header(io.BytesIO(data))), *picture.size)


def prefetch(locator: Locator) -> None:
    """Download a service's picture into the cache, so that opening it later is quick."""
