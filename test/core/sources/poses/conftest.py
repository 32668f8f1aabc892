import pytest


@pytest.fixture
def table(tmp_path):
    def write(*lines, name="poses.csv", encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("\n".join(lines) + "\n", encoding)
        return path

    return write
