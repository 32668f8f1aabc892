"""Where the public data sets are. docs/benchmarks.md says how to get them."""

import os
from pathlib import Path


def data_folder() -> Path:
    folder = os.environ.get("STREETTEXT_DATA")
    if not folder:
        raise SystemExit("Set STREETTEXT_DATA to the folder of public data sets: see docs/benchmarks.md.")
    return Path(folder).resolve()
