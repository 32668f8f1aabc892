"""The survey ends as a first import would leave it, and people's work in it is kept."""

import pytest
from PIL import Image

import streettext
from streettext import SourceSettings

PLACES = "SELECT name, longitude, heading FROM captures ORDER BY name"
TEN_METRES_A_SECOND = [(second, 10 * second, 0) for second in range(11)]


@pytest.fixture
def add(tmp_path):
    def index(source, name="town", **settings):
        streettext.index(source, tmp_path / f"{name}.gpkg", sources=SourceSettings(**settings), detect=False)
        return tmp_path / f"{name}.gpkg"

    return index


@pytest.mark.parametrize("shift", [-1, 1])
def test_renumbered_files_keep_their_captures(photo, add, rows, shift):
    files = [photo(f"in/{number}.jpg", at=(number, 0)) for number in (1, 2, 3)]
    add(files[0].parent)
    for file in files[::-shift]:
        file.rename(file.with_stem(str(int(file.stem) + shift)))
    found = rows(add(files[0].parent), "SELECT fid, path FROM captures")
    assert found == [(number, f"in/{number + shift}.jpg") for number in (1, 2, 3)]


def test_a_corrected_clock_takes_photos_off_the_track(photo, gpx, add, rows):
    [folder] = {photo(f"in/{second}.jpg", second=second).parent for second in (1, 9)}
    track = {"gpx": gpx(TEN_METRES_A_SECOND), "time_zone": "+02:00"}
    add(folder, **track)
    again, fresh = (add(folder, name, **track, clock_offset=-8) for name in ("town", "fresh"))
    assert rows(again, PLACES) == rows(fresh, PLACES)
    assert rows(again, PLACES)[0][1] is None


def test_a_late_capture_gets_its_sequence_s_correction(photo, add, rows):
    def take(second):
        return photo(f"in/{second}.jpg", at=(5 * second, 0), second=second, GPSImgDirection=80 + second)

    [folder] = {take(second).parent for second in range(3)}
    streettext.correct_heading(add(folder), [1], offset=20)
    take(3)
    assert rows(add(folder), "SELECT heading FROM captures") == [(100,), (101,), (102,), (103,)]


def test_mended_tags_keep_a_review_and_another_photo_does_not(tmp_path, draw_sign, rows):
    image, survey = draw_sign(tmp_path / "a.jpg", "BAKERY"), tmp_path / "town.gpkg"
    streettext.index(image, survey)
    streettext.review(survey, 1, text="Corner Bakery")
    streettext.index(draw_sign(image, "BAKERY", (4.0, 45.00002)), survey)
    Image.open(image).save(image, quality=90)
    streettext.index(image, survey)
    assert rows(survey, "SELECT text FROM signs") == [("Corner Bakery",)]
    streettext.index(draw_sign(image, "BOOKS", (4.1, 45.0)), survey)
    assert rows(survey, "SELECT text FROM signs") == [("BOOKS",)]
