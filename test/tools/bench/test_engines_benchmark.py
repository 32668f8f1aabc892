import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from streettext.core.scoring.labels import LabelledImage, LabelledSet
from tools.bench.engines import compare
from tools.bench.harness.contestants import Result, run
from tools.bench.harness.meter import core_seconds


def test_a_ratio_compares_the_same_images(capsys):
    first, second = Path("a"), Path("b")
    results = {
        "ours": {first: Result([], 0.5, 100.0), second: Result([], 9.5, 200.0)},
        "panoocr": {first: Result([], 30.0, 1500.0)},
    }
    for paths in ([first], [first, second]):
        compare("Set", LabelledSet(tuple(LabelledImage(path, ()) for path in paths), "line"), results, [])
    subset, whole = capsys.readouterr().out.split("### ")[1:]
    assert "| ours | 0.500 | 60.0 | 200 |" in subset
    assert "| ours | 5.00 | 200 |" in whole
    assert "panoocr" not in whole


def test_core_seconds_include_children():
    start = core_seconds()
    subprocess.run([sys.executable, "-c", "import time\nwhile time.process_time() < 0.2: pass"], check=True)
    assert core_seconds() - start >= 0.19


@pytest.mark.parametrize("name", ["tesseract", "stroke"])
def test_a_contestant_reads_in_a_process_of_its_own(tmp_path, name):
    path, image = tmp_path / "sign.png", Image.new("RGB", (400, 120), "white")
    ImageDraw.Draw(image).text((40, 40), "Market Street", "black", ImageFont.truetype("DejaVuSans.ttf", 32))
    image.save(path)
    result = run(name, [path])[path]
    assert [line.text for line in result.lines] == ["Market Street"]
    assert result.lines[0].quad[0] == pytest.approx((43, 46), abs=3)
    assert result.seconds > 0
