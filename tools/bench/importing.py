"""Import speed: a folder of geotagged JPEGs against QGIS's own importer, and a million-row pose table."""

import io
import math
import shutil
import sqlite3
import struct
import sys
import tempfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from PIL import ExifTags, Image

from .harness.programs import time_program
from .harness.tables import print_table

IMAGES = 10_000
ROWS = 1_000_000
_START = datetime(2024, 5, 1, 9, tzinfo=UTC)
_HEADER = ("Program", "Points", "Seconds", "Core-seconds", "Peak MB")


class Run(NamedTuple):
    points: int
    seconds: float
    core_seconds: float
    megabytes: float


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compare_folder(Path(scratch))
    with tempfile.TemporaryDirectory() as scratch:
        time_table(Path(scratch))


def compare_folder(scratch: Path) -> None:
    folder, layer = scratch / "images", scratch / "photos.gpkg"
    write_images(folder)
    ours = _index(folder, scratch)
    rows: list[tuple[object, ...]] = [("streettext index --no-detect", *ours)]
    if qgis := shutil.which("qgis_process.bin") or shutil.which("qgis_process"):
        command = [qgis, "run", "native:importphotos", "--", f"FOLDER={folder}", f"OUTPUT={layer}"]
        theirs = _run(command, layer, "photos")
        ratios = theirs.seconds / ours.seconds, theirs.core_seconds / ours.core_seconds
        rows += [("QGIS, Import geotagged photos", *theirs), ("Times as fast", None, *ratios, None)]
    print_table(f"{IMAGES:,} geotagged JPEGs, start-up included", _HEADER, rows)


def time_table(scratch: Path) -> None:
    table = scratch / "poses.csv"
    write_table(table)
    rows = [("streettext index --no-detect", *_index(table, scratch))]
    print_table(f"A Trimble pose table of {ROWS:,} rows, without its images", _HEADER, rows)


def write_images(folder: Path) -> None:
    """A drive of 60 kB images. Both programs skip the pixels, so larger ones would only fill the disk."""
    folder.mkdir()
    encoded = io.BytesIO()
    Image.effect_noise((640, 320), 16).convert("RGB").save(encoded, "JPEG")
    start, rest = encoded.getvalue()[:2], encoded.getvalue()[2:]
    for step in range(IMAGES):
        tags = _exif(step).tobytes()
        segment = b"\xff\xe1" + struct.pack(">H", len(tags) + 2) + tags
        (folder / f"IMG_{step:05}.jpg").write_bytes(start + segment + rest)


def write_table(path: Path) -> None:
    angles = [f"{name}[deg]" for name in ("latitude", "longitude", "roll", "pitch", "heading")]
    with path.open("w") as file:
        print("gps_seconds[s]", "panorama_file_name", *angles, sep="\t", file=file)
        for step in range(ROWS):
            longitude, latitude, heading = _drive(step)
            pose = latitude, longitude, math.sin(step), math.cos(step), heading
            print(1.4e9 + step / 2, f"pano_{step:07}", *pose, sep="\t", file=file)


def _drive(step: int) -> tuple[float, float, float]:
    """Longitude, latitude and heading along a widening spiral, in steps of about 5 m."""
    turned = math.sqrt(step + 100) / 2
    radius = turned * 0.00036
    heading = math.degrees(turned + math.pi / 2) % 360
    return 4.8 + radius * math.sin(turned) / 0.7, 45.7 + radius * math.cos(turned), heading


def _exif(step: int) -> Image.Exif:
    longitude, latitude, heading = _drive(step)
    taken = _START + timedelta(seconds=step)
    exif, base, gps = Image.Exif(), ExifTags.Base, ExifTags.GPS
    exif.update({base.Make: "Maker", base.Model: "Camera", base.Orientation: 1})
    exif[ExifTags.IFD.Exif] = {
        base.DateTimeOriginal: f"{taken:%Y:%m:%d %H:%M:%S}",
        base.ExposureTime: 0.002,
        base.FNumber: 2.8,
        base.FocalLength: 3.0,
        base.FocalLengthIn35mmFilm: 15,
        base.ISOSpeedRatings: 100,
    }
    exif[ExifTags.IFD.GPSInfo] = {
        gps.GPSLatitudeRef: "N",
        gps.GPSLatitude: (int(latitude), int(latitude * 60) % 60, latitude * 3600 % 60),
        gps.GPSLongitudeRef: "E",
        gps.GPSLongitude: (int(longitude), int(longitude * 60) % 60, longitude * 3600 % 60),
        gps.GPSAltitude: 170.5,
        gps.GPSImgDirectionRef: "T",
        gps.GPSImgDirection: heading,
        gps.GPSDateStamp: f"{taken:%Y:%m:%d}",
        gps.GPSTimeStamp: (taken.hour, taken.minute, taken.second),
    }
    return exif


def _index(source: Path, scratch: Path) -> Run:
    survey = scratch / "survey.gpkg"
    program = str(Path(sys.executable).with_name("streettext"))
    return _run([program, "index", str(source), "-o", str(survey), "--no-detect"], survey, "captures")


def _run(command: list[str], output: Path, layer: str) -> Run:
    cost = time_program(["env", "QT_QPA_PLATFORM=offscreen", *command])
    with closing(sqlite3.connect(output)) as database:
        (points,) = database.execute(f"SELECT count(geom) FROM {layer}").fetchone()
    return Run(points, *cost)
