import os
import subprocess
import sys
from datetime import date, datetime
from pathlib import Path

import pytest

import streettext
from streettext import ReadingSettings, SearchFilter, UsageError

ROOT = Path(__file__).resolve().parents[2]


def test_each_public_name_is_listed_described_and_in_the_manual():
    manual = (ROOT / "docs" / "library.md").read_text("utf-8")
    for name in streettext.__all__:
        assert name in dir(streettext)
        assert not getattr(streettext, name).__doc__.startswith(f"{name}(")
        assert f"`{name}" in manual


def test_settings_take_plain_values():
    assert ReadingSettings(models="a/b").models == Path("a/b")
    assert SearchFilter((4, 45, 5, 46.5), "2024-05-03", datetime(2024, 5, 4, 12)) == SearchFilter(
        "4,45,5,46.5", date(2024, 5, 3), date(2024, 5, 4)
    )
    with pytest.raises(UsageError, match="Since: '3 May' is not a date"):
        SearchFilter(since="3 May")


def test_detect_takes_one_path_or_any_iterable(tmp_path, draw_sign):
    image = draw_sign(tmp_path / "a.jpg", "OPEN")
    for images in (str(image), tmp_path.glob("*.jpg")):
        assert [str(found) for found in streettext.detect(images)] == [f"{image}: OPEN"]


def test_importing_it_loads_no_image_library():
    script = "import sys; from streettext import *; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"cv2", "scipy", "onnxruntime", "pyogrio"} & set(loaded)


def test_reading_leaves_no_telemetry(tmp_path, draw_sign):
    """onnxruntime's would start with a device id under the home folder."""
    (home := tmp_path / "home").mkdir()
    variables = {"PATH": os.environ["PATH"], "HOME": str(home), "STREETTEXT_HOME": str(tmp_path / "own")}
    command = [Path(sys.executable).with_name("streettext"), "detect", draw_sign(tmp_path / "a.jpg", "OPEN")]
    assert "OPEN" in subprocess.check_output(command, env=variables, text=True)
    assert list(home.rglob("*")) == []


@pytest.mark.slow
def test_a_type_checker_sees_the_signatures(tmp_path):
    (tmp_path / "streettext").symlink_to(ROOT)
    (tmp_path / "use.py").write_text("import streettext\nreveal_type(streettext.search('a', 'b')[0].score)\n")
    mypy = [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "use.py"]
    result = subprocess.run(mypy, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout
    assert 'float"' in result.stdout


def test_arguments_are_checked_as_the_command_line_s_are(survey_reading, rows):
    survey = survey_reading(*"ABCDEFGHIJKL")
    assert streettext.remove(survey, "12").count == 1
    assert rows(survey, "SELECT min(fid), max(fid) FROM captures") == [(1, 11)]
    with pytest.raises(UsageError, match="not one of auto, day-first, month-first"):
        streettext.SourceSettings(date_order="month_first")
    with pytest.raises(UsageError, match="not a whole number"):
        streettext.search(survey, "a", limit=-1)
