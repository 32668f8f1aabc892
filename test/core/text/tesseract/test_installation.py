import shutil

import pytest

from streettext.core.errors import StreetTextError
from streettext.core.text.tesseract import installation
from streettext.core.text.tesseract.installation import find_tesseract

REAL = shutil.which("tesseract")


@pytest.fixture
def bare_system(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(installation, "_UNIX_FOLDERS", ())


@pytest.mark.parametrize(("system", "remedy"), [("win32", "winget"), ("darwin", "brew"), ("linux", "apt")])
def test_a_missing_program_comes_with_this_systems_remedy(bare_system, system, remedy):
    with pytest.raises(StreetTextError, match=f"not installed.*{remedy} install"):
        find_tesseract("eng", system)


def test_the_folder_of_the_windows_installer_is_searched(bare_system, monkeypatch, tmp_path):
    program = tmp_path / "Tesseract-OCR/tesseract"
    program.parent.mkdir()
    program.symlink_to(REAL)
    monkeypatch.setenv("ProgramFiles", str(tmp_path))
    assert find_tesseract("eng", "win32") == str(program)


def test_a_missing_language_names_its_package():
    with pytest.raises(StreetTextError, match=r"'deu_latf' \(it has .*eng.*tesseract-ocr-deu-latf"):
        find_tesseract("eng+deu_latf", "linux")


def test_a_broken_program_is_reported(bare_system, tmp_path):
    (tmp_path / "tesseract").touch(0o755)
    with pytest.raises(StreetTextError, match="doesn't run"):
        find_tesseract("eng")
