"""An upright image that is decoded only when, and only as far as, someone needs it."""

import io
from functools import cached_property
from typing import Any, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from ..errors import ImageError

# Bytes: grey (rows, columns), or blue-green-red (rows, columns, 3) as OpenCV has it.
Pixels = NDArray[Any]


class Picture(Protocol):
    @property
    def size(self) -> tuple[int, int]:
        """The upright width and height."""

    @property
    def grey(self) -> Pixels: ...

    @property
    def colour(self) -> Pixels: ...


class DecodedPicture:
    """Pixels that are already in memory, such as a video's frame."""

    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        self.size = pixels.shape[1], pixels.shape[0]

    @cached_property
    def grey(self) -> Pixels:
        return self._pixels if self._pixels.ndim == 2 else cv2.cvtColor(self._pixels, cv2.COLOR_BGR2GRAY)

    @cached_property
    def colour(self) -> Pixels:
        return self._pixels if self._pixels.ndim == 3 else cv2.cvtColor(self._pixels, cv2.COLOR_GRAY2BGR)


class EncodedPicture:
    """The bytes of an image file."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    @cached_property
    def size(self) -> tuple[int, int]:
        return self.grey.shape[1], self.grey.shape[0]

    @cached_property
    def grey(self) -> Pixels:
        return self._decode("L")

    @cached_property
    def colour(self) -> Pixels:
        return np.ascontiguousarray(self._decode("RGB")[..., ::-1])

    def _decode(self, mode: str) -> Pixels:
        try:
            with Image.open(io.BytesIO(self._data)) as image:
                image.draft(mode, image.size)
                ImageOps.exif_transpose(image, in_place=True)
                return np.asarray(image if image.mode == mode else image.convert(mode))
        except (OSError, ValueError) as error:
            raise ImageError(f"The image is damaged ({error}).") from error
