"""version-1.gpkg is the demo street as release 1.0 stored it, with three reviews. Never write it again."""

import shutil
from pathlib import Path

import pytest

import streettext
from streettext.core.operations.searching import crops

LAYOUT = """SELECT m.name, c.name, c.type FROM sqlite_master m, pragma_table_info(m.name) c
            WHERE m.type = 'table' AND m.name NOT LIKE 'gpkg%' ORDER BY 1, 2"""
INDEXES = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND name NOT LIKE 'sqlite%' ORDER BY 1"


@pytest.fixture
def released(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("version-1.gpkg"), tmp_path))


def test_it_opens_whole(released):
    info = streettext.info(released)
    assert (info.captures, info.read, info.words, info.signs, info.reviewed) == (6, 6, 103, 20, 3)
    [sushi] = streettext.search(released, "sushy")
    assert (sushi.text, sushi.review) == ("SUSHI", "accepted")
    assert (sushi.longitude, sushi.latitude) == pytest.approx((2.43124, 46.963343), abs=1e-6)
    [jpeg] = crops(released, [sushi.sightings[0].line_id]).values()
    assert jpeg.startswith(b"\xff\xd8")


def test_its_reviews_outlast_placing_again(released, assert_valid):
    streettext.place(released)
    assert [hit.text for hit in streettext.search(released, "corner")] == ["Corner Bakery"]
    assert streettext.search(released, "hotel") == []
    assert_valid(released)


def test_once_written_to_it_has_the_tables_of_a_new_survey(released, empty_survey, rows):
    """This fails if a table changes with no migration."""
    streettext.read(released)
    for query in (LAYOUT, INDEXES):
        assert rows(released, query) == rows(empty_survey, query)
