"""The few EXIF tags that place an image.

Pillow decodes every tag of a directory, into fractions, which took half of an import's time.
"""

import math
import struct
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, BinaryIO

from PIL.ExifTags import GPS, IFD, Base

_MAIN = (Base.Orientation, Base.Model, Base.Artist, IFD.GPSInfo, IFD.Exif)
_PHOTO = (
    *(Base.DateTimeOriginal, Base.SubsecTimeOriginal, Base.OffsetTimeOriginal),
    *(Base.DateTimeDigitized, Base.SubsecTimeDigitized, Base.OffsetTimeDigitized),
    *(Base.FocalLengthIn35mmFilm, Base.BodySerialNumber),
)
_PLACE = (
    *(GPS.GPSLatitude, GPS.GPSLatitudeRef, GPS.GPSLongitude, GPS.GPSLongitudeRef),
    *(GPS.GPSImgDirection, GPS.GPSImgDirectionRef, GPS.GPSTrack, GPS.GPSTrackRef),
    *(GPS.GPSDateStamp, GPS.GPSTimeStamp),
)
_MAIN_NAMES, _PHOTO_NAMES, _PLACE_NAMES = (
    {tag.value: tag.name for tag in tags} for tags in (_MAIN, _PHOTO, _PLACE)
)

# TIFF's field types as struct spells them. A fraction is two numbers.
_TEXT = "s"
_FORMS = {
    **dict.fromkeys((1, 2, 7, 129), _TEXT),
    3: "H",
    4: "I",
    5: "II",
    8: "h",
    9: "i",
    10: "ii",
    11: "f",
    12: "d",
    13: "I",
    16: "Q",
    18: "Q",
}
_BIG_TIFF = 43
_MOST_ENTRIES = _MOST_VALUES = 1000


def exif_tags(tiff: BinaryIO) -> dict[str, Any]:
    """Tags by their standard names, from an EXIF block or a TIFF file. Division by zero gives NaN."""
    tags: dict[str, Any] = {}
    # Damaged tags leave the pixels readable, so keep those that came before the damage.
    with suppress(struct.error, OSError, OverflowError, ValueError):
        reader = _Reader(tiff)
        tags.update(reader.directory(reader.first, _MAIN_NAMES))
        for pointer, names in ((IFD.GPSInfo, _PLACE_NAMES), (IFD.Exif, _PHOTO_NAMES)):
            if isinstance(start := tags.pop(pointer.name, None), int):
                tags.update(reader.directory(start, names))
    return tags


class _Reader:
    def __init__(self, tiff: BinaryIO) -> None:
        self._tiff = tiff
        start = self._read(0, 16)
        self._order = "<" if start.startswith(b"II") else ">"
        is_big = struct.unpack_from(f"{self._order}H", start, 2) == (_BIG_TIFF,)
        forms = ("Q", "Q", "HHQ8s") if is_big else ("H", "I", "HHI4s")
        self._count, self._offset, self._entry = (struct.Struct(self._order + form) for form in forms)
        (self.first,) = self._offset.unpack_from(start, self._offset.size)

    def directory(self, start: int, names: Mapping[int, str]) -> Iterator[tuple[str, Any]]:
        (count,) = self._count.unpack(self._read(start, self._count.size))
        entries = self._tiff.read(min(count, _MOST_ENTRIES) * self._entry.size)
        whole = len(entries) - len(entries) % self._entry.size
        for tag, kind, length, field in self._entry.iter_unpack(entries[:whole]):
            if tag in names and kind in _FORMS and 0 < length <= _MOST_VALUES:
                with suppress(struct.error):
                    yield names[tag], self._value(_FORMS[kind], length, field)

    def _value(self, form: str, length: int, field: bytes) -> Any:
        layout = f"{self._order}{length * len(form)}{form[0]}"
        size = struct.calcsize(layout)
        # A value too long for its entry lies where the entry points.
        data = field if size <= len(field) else self._read(self._offset.unpack(field)[0], size)
        values = struct.unpack_from(layout, data)
        if form == _TEXT:
            return values[0].partition(b"\0")[0].decode("utf-8", "replace")
        if len(form) == 2:
            fractions = zip(values[::2], values[1::2], strict=True)
            values = tuple(above / below if below else math.nan for above, below in fractions)
        return values[0] if length == 1 else values

    def _read(self, start: int, size: int) -> bytes:
        self._tiff.seek(start)
        return self._tiff.read(size)
