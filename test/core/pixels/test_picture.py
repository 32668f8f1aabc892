import io
import struct
import zlib

import cv2
import numpy as np
import pytest
from hypothesis import given, strategies as st
from PIL import ExifTags, Image, ImageOps

from streettext.core.errors import ImageError
from streettext.core.pixels.picture import DecodedPicture, EncodedPicture

PATCHES = np.random.default_rng(0).integers(0, 256, (5, 8, 3), np.uint8)
PHOTO = Image.fromarray(cv2.resize(PATCHES, (83, 53), interpolation=cv2.INTER_CUBIC))
KINDS = ["JPEG", "PNG", "WEBP", "TIFF"]


def encoded(image, kind="PNG", **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_shows(picture, image):
    assert picture.size == image.size
    assert picture.grey.dtype == picture.colour.dtype == np.uint8
    assert np.abs(picture.grey - np.asarray(image.convert("L"), int)).mean() < 6
    assert np.abs(picture.colour[..., ::-1] - np.asarray(image.convert("RGB"), int)).mean() < 9


def png_claiming(width, height):
    data = encoded(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("orientation", range(10))
def test_is_upright(kind, orientation):
    tagged = PHOTO.copy()
    tagged.getexif()[ExifTags.Base.Orientation] = orientation
    data, upright = encoded(PHOTO, kind, exif=tagged.getexif()), ImageOps.exif_transpose(tagged)
    assert_shows(EncodedPicture(data), upright)
    assert np.array_equal(EncodedPicture(data).grey_rows(9), EncodedPicture(data).grey[:9])


@pytest.mark.parametrize(
    ("kind", "mode"),
    [
        ("JPEG", "L"),
        ("JPEG", "CMYK"),
        ("TIFF", "CMYK"),
        ("PNG", "P"),
        ("PNG", "1"),
        ("PNG", "LA"),
        ("GIF", "P"),
    ],
)
def test_reads_other_colour_models(kind, mode):
    image = PHOTO.convert(mode)
    assert_shows(EncodedPicture(encoded(image, kind)), image)


@pytest.mark.parametrize(
    ("kind", "depth", "white"),
    [("PNG", "u2", 65535), ("TIFF", "u2", 4095), ("TIFF", ">u2", 65535), ("TIFF", "f4", 1)],
)
def test_deep_grey_is_scaled_not_clipped(kind, depth, white):
    ramp = np.linspace(0, 1, 256)[None]
    picture = EncodedPicture(encoded(Image.fromarray((ramp * white).astype(depth)), kind))
    assert_shows(picture, Image.fromarray((ramp * 255).astype(np.uint8)))


@pytest.mark.parametrize("ink", [0, 255])
def test_ink_on_a_transparent_ground_shows(ink):
    image = Image.new("RGBA", (2, 1), (ink, ink, ink, 0))
    image.putpixel((0, 0), (ink, ink, ink, 255))
    assert EncodedPicture(encoded(image)).grey.tolist() == [[ink, 255 - ink]]


@pytest.mark.parametrize("kind", KINDS)
def test_reads_one_pixel(kind):
    image = Image.new("RGB", (1, 1), (200, 90, 30))
    assert_shows(EncodedPicture(encoded(image, kind)), image)


@given(
    rows=st.integers(1, 70),
    progressive=st.booleans(),
    colour=st.sampled_from([{"subsampling": 0}, {"subsampling": 2}, {"keep_rgb": True}]),
    restarts=st.integers(0, 3),
)
def test_a_jpeg_s_top_rows_are_exactly_the_whole_one_s(rows, progressive, colour, restarts):
    data = encoded(PHOTO, "JPEG", progressive=progressive, restart_marker_blocks=restarts, **colour)
    whole = Image.open(io.BytesIO(data))
    whole.draft("L", None)
    picture = EncodedPicture(data + b"\xff\xd8 a phone's video may follow")
    assert np.array_equal(picture.grey_rows(rows), np.asarray(whole)[:rows])
    assert np.array_equal(picture.grey, whole)


@pytest.mark.parametrize("kind", KINDS)
def test_a_truncated_file_is_refused_even_for_its_top_row(kind):
    data = encoded(PHOTO, kind)
    with pytest.raises(ImageError, match="damaged"):
        EncodedPicture(data[: len(data) * 3 // 4]).grey_rows(1)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", KINDS)
@given(place=st.integers(0, 700), value=st.integers(0, 255))
def test_a_damaged_file_is_read_or_refused(kind, place, value):
    data = bytearray(encoded(PHOTO, kind))
    data[place % len(data)] = value
    picture = EncodedPicture(bytes(data))
    try:
        assert picture.grey.shape[::-1] == picture.size
    except ImageError as error:
        assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "empty"),
        (b"<html>Not found</html>", "not an image"),
        (png_claiming(32_001, 1), "too large"),
        (png_claiming(30_000, 30_000), "too large"),
        (png_claiming(10**6, 10**6), "too large"),
    ],
)
def test_says_why_it_refuses(data, reason):
    with pytest.raises(ImageError, match=reason):
        EncodedPicture(data).grey_rows(1)


def test_the_size_comes_from_the_header_alone():
    assert EncodedPicture(png_claiming(30_000, 15_000)).size == (30_000, 15_000)


def test_decoded_pixels_convert_both_ways():
    assert_shows(DecodedPicture(np.asarray(PHOTO)[..., ::-1].copy()), PHOTO)
    assert_shows(DecodedPicture(np.asarray(PHOTO.convert("L"))), PHOTO.convert("L"))


def test_reads_a_phone_s_heic(data):
    picture = EncodedPicture((data / "formats" / "nokia.heif").read_bytes())
    assert picture.colour.shape[1::-1] == picture.size
    assert picture.grey.std() > 20
