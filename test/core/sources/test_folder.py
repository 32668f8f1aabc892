import io
import os
import shutil
import struct
import sys
import zlib

import av
import numpy as np
import pytest
from PIL import Image, ImageOps
from pytest import approx

from streettext.core.capture import Position
from streettext.core.errors import ImageError, UsageError
from streettext.core.options.sources import SourceSettings
from streettext.core.pixels.opening import open_capture
from streettext.core.sources.finding import find_captures
from streettext.core.sources.folder import capture_of


@pytest.mark.parametrize("name", ["a.JPG", "a.jpeg", "a.png", "a.tif", "a.webp", "été/東京 駅/фото #1.jpg"])
def test_formats_names_and_nesting(photo, find, name):
    path = photo(name, at=(0, 0), GPSImgDirection=45)
    (capture,) = find()
    assert (capture.locator.path, capture.position, capture.pose.heading) == (path, Position(5, 45), 45)
    assert open_capture(capture)[1].width == 64


def test_heic(photo, find, tmp_path):
    jpeg = photo(at=(0, 0))
    (tmp_path / "phone.HEIC").write_bytes(heic(Image.open(jpeg).info["exif"]))
    jpeg.unlink()
    (capture,) = find()
    assert capture.position == Position(5, 45)
    assert open_capture(capture)[0].grey.mean() == approx(200, abs=20)


def test_a_pngs_tags_are_found_behind_its_pixels(photo):
    exif = b"eXIf" + Image.open(photo(at=(0, 0))).info["exif"][6:]
    path = photo("a.png")
    Image.new("L", (8, 8)).save(path)
    chunk = struct.pack(">I", len(exif) - 4) + exif + struct.pack(">I", zlib.crc32(exif))
    path.write_bytes(path.read_bytes()[:-12] + chunk + path.read_bytes()[-12:])
    assert capture_of(path).position == Position(5, 45)


@pytest.mark.parametrize("suffix", ["png", "tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_images_open_upright(photo, orientation, suffix):
    stored = Image.fromarray(np.arange(60, dtype=np.uint8).reshape(6, 10))
    picture, camera = open_capture(capture_of(photo(f"a.{suffix}", image=stored, Orientation=orientation)))
    stored.getexif()[274] = orientation
    upright = ImageOps.exif_transpose(stored)
    assert (camera.width, camera.height) == upright.size
    assert (picture.grey == np.asarray(upright)).all()


def test_every_file_left_out_has_a_reason(photo, find, tmp_path):
    good = photo("good.jpg")
    photo(".thumbnails/small.jpg")
    contents = {
        "empty.jpg": b"",
        "cut.jpg": good.read_bytes()[:30],
        "text.png": b"hello",
        "bad.mp4": b"hello",
    }
    for name, data in (contents | {"notes.txt": b"", "._good.jpg": b"hello"}).items():
        (tmp_path / name).write_bytes(data)
    found = find()
    assert found.names == ["good.jpg"]
    failed = {os.path.relpath(each.name, tmp_path): each.failed for each in found.left_out if each.reason}
    assert failed == dict.fromkeys(contents, True) | dict.fromkeys(
        ["notes.txt", "._good.jpg", ".thumbnails"], False
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs pipes, links and names of any bytes")
def test_odd_entries_neither_hang_nor_end_the_walk(photo, find, tmp_path):
    shutil.copy(photo("good.jpg"), os.fsencode(tmp_path) + b"/caf\xe9.jpg")
    os.mkfifo(tmp_path / "pipe.jpg")
    (tmp_path / "round").symlink_to(tmp_path)
    (tmp_path / "itself.jpg").symlink_to("itself.jpg")
    found = find()
    assert found.names == ["good.jpg"]
    assert [each.failed for each in found.left_out] == [True] * 3


@pytest.mark.skipif(sys.platform != "linux", reason="needs names of any bytes")
def test_a_source_whose_own_path_is_not_text_is_refused(find, tmp_path):
    (folder := tmp_path / os.fsdecode(b"caf\xe9")).mkdir()
    with pytest.raises(UsageError, match=r"caf\? is not valid Unicode"):
        find(folder)


def test_each_file_is_counted_before_the_first_capture(photo, tmp_path):
    ticks = []
    photo()
    photo()
    next(find_captures(str(tmp_path), SourceSettings(), lambda: ticks.append(1)))
    assert len(ticks) == 2


def test_a_fingerprint_survives_a_copy_but_not_an_edit(photo, tmp_path):
    image = Image.new("L", (400, 400))
    path = photo("a.tif", image=image)
    before = capture_of(path).fingerprint
    assert capture_of(shutil.copy(path, tmp_path / "b.tif")).fingerprint == before
    image.putpixel((150, 123), 255)
    assert capture_of(photo("a.tif", image=image)).fingerprint != before


def test_a_missing_image_suggests_relinking(photo):
    capture = capture_of(photo())
    capture.locator.path.unlink()
    with pytest.raises(ImageError, match="relink"):
        open_capture(capture)


def test_sources_that_are_none_are_refused(find, gpx, tmp_path):
    with pytest.raises(UsageError, match="no file or folder"):
        find(tmp_path / "absent")
    with pytest.raises(UsageError, match="--gpx"):
        find(gpx([]))


def heic(exif):
    """A light grey HEIC with these tags. The library that reads the format doesn't write it."""
    if "libx265" not in av.codecs_available:
        pytest.skip("needs an HEVC encoder")
    movie = io.BytesIO()
    with av.open(movie, "w", format="mp4") as video:
        stream = video.add_stream(
            "libx265", options={"x265-params": "log-level=none:bframes=0"}, width=64, height=64
        )
        video.mux(stream.encode(av.VideoFrame.from_ndarray(np.full((64, 64, 3), 200, np.uint8))))
        video.mux(stream.encode())
    with av.open(io.BytesIO(movie.getvalue())) as video:
        setup, pixels = video.streams.video[0].codec_context.extradata, bytes(next(video.demux()))
    tags = struct.pack(">I", len(b"Exif\0\0")) + exif

    def box(kind, *parts):
        return struct.pack(">I4s", 8 + sum(map(len, parts)), kind) + b"".join(parts)

    def head(start):
        plain, pack = bytes(4), struct.pack
        extents = (1, 0, 1, start, len(pixels), 2, 0, 1, start + len(pixels), len(tags))
        items = [box(b"infe", pack(">B3xHH4sx", 2, *item)) for item in ((1, 0, b"hvc1"), (2, 0, b"Exif"))]
        properties = box(b"ipco", box(b"hvcC", setup), box(b"ispe", plain, pack(">II", 64, 64)))
        return box(b"ftyp", b"heic", plain, b"mif1heic") + box(
            b"meta",
            plain,
            box(b"hdlr", bytes(8), b"pict", bytes(13)),
            box(b"pitm", plain, pack(">H", 1)),
            box(b"iloc", plain, pack(">BxH" + "HHHII" * 2, 0x44, 2, *extents)),
            box(b"iinf", plain, pack(">H", 2), *items),
            box(b"iref", plain, box(b"cdsc", pack(">HHH", 2, 1, 1))),
            box(b"iprp", properties, box(b"ipma", plain, pack(">IHBBB", 1, 1, 2, 0x81, 2))),
        )

    return head(len(head(0)) + 8) + box(b"mdat", pixels, tags)
