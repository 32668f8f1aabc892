import shutil

import pytest

from streettext.core.operations.signs import update_signs
from streettext.core.survey.file import read_survey, write_survey
from tools.made_up_survey import sight, store_sightings


class MadeUpSurvey:
    def __init__(self, path):
        self.path = path

    def stop_after(self, boards, cameras=(0, 3, 6, 9, 12, 15), **details):
        """Read the boards, and place no signs."""
        with write_survey(self.path) as survey:
            store_sightings(survey, sight(boards, cameras), **details)

    def drive(self, *what, **details):
        self.stop_after(*what, **details)
        with write_survey(self.path) as survey:
            update_signs(survey)

    def rows(self, query, *values):
        with read_survey(self.path) as survey:
            return [dict(row) for row in survey.connection.execute(query, values)]

    def change(self, statement, *values):
        with write_survey(self.path) as survey:
            survey.connection.execute(statement, values)

    @property
    def signs(self):
        rows = self.rows("SELECT * FROM signs")
        assert len({row["text"] for row in rows}) == len(rows)
        return {row["text"]: row for row in rows}


@pytest.fixture(scope="session")
def blank_survey(tmp_path_factory):
    with write_survey(tmp_path_factory.mktemp("blank") / "blank.gpkg", create=True) as survey:
        return survey.path


@pytest.fixture
def new_survey(blank_survey, tmp_path):
    return lambda name: MadeUpSurvey(shutil.copy(blank_survey, tmp_path / f"{name}.gpkg"))


@pytest.fixture
def town(new_survey):
    return new_survey("town")
