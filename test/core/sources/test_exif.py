import io

import pytest
from hypothesis import given, strategies as st
from PIL import ExifTags, Image

from streettext.core.sources.exif import exif_tags


def tags(endian=">", direction=45.5):
    exif = Image.Exif()
    exif.endian = endian
    exif[ExifTags.Base.Model] = "Camera"
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {
        ExifTags.GPS.GPSLatitude: (45, 30, 1.25),
        ExifTags.GPS.GPSImgDirection: direction,
    }
    return exif


def block(*arguments, **details):
    return tags(*arguments, **details).tobytes().removeprefix(b"Exif\0\0")


@pytest.mark.parametrize("endian", "<>")
@given(direction=st.floats(0.001, 360))
def test_reads_what_pillow_writes(endian, direction):
    assert exif_tags(io.BytesIO(block(endian, direction=direction))) == {
        "Model": "Camera",
        "Orientation": 6,
        "GPSLatitude": (45, 30, 1.25),
        "GPSImgDirection": pytest.approx(direction),
    }


def test_reads_bigtiff():
    tiff = io.BytesIO()
    Image.new("L", (4, 4)).save(tiff, "TIFF", big_tiff=True, exif=tags().tobytes())
    assert exif_tags(tiff)["GPSLatitude"] == (45, 30, 1.25)


def test_a_cut_block_keeps_what_came_before():
    assert exif_tags(io.BytesIO(block()[:-20]))["Model"] == "Camera"


@given(st.dictionaries(st.integers(0, len(block()) - 1), st.integers(0, 255), max_size=8))
def test_damage_never_raises(changes):
    damaged = bytes(changes.get(at, byte) for at, byte in enumerate(block()))
    assert isinstance(exif_tags(io.BytesIO(damaged)), dict)
