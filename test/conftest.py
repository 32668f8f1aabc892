import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    folder = os.environ.get("STREETTEXT_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("STREETTEXT_DATA does not name the public data sets: see docs/benchmarks.md")
    return Path(folder).resolve()
