"""Runs test/desktop and test/ui inside the real QGIS desktop, under Xvfb, in an empty profile.

Other arguments go to pytest.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT))

from tools.desktop import run_in_desktop  # noqa: E402
from tools.ppocr_models import models_folder  # noqa: E402

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--prefix", help="a conda environment that holds the QGIS to use")
options, pytest_arguments = parser.parse_known_args()

# pytest is pure Python, so one copy serves every QGIS.
libraries = ROOT / "build" / "pytest-for-qgis"
if not libraries.exists():
    install = [os.environ.get("UV", "uv"), "pip", "install", "-q", "--python", sys.executable]
    subprocess.run([*install, "--target", libraries, "pytest"], check=True)

with tempfile.TemporaryDirectory() as scratch:
    status = Path(scratch, "status")
    run_in_desktop(
        Path(__file__).with_name("inside.py"),
        options.prefix,
        TEST_ROOT=str(ROOT),
        TEST_STATUS=str(status),
        TEST_ARGUMENTS=json.dumps(pytest_arguments),
        TEST_MODELS=str(models_folder()),
    )
    sys.exit(int(status.read_text()) if status.exists() else "QGIS ended before the tests did.")
