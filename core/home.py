"""Where Street Text keeps what belongs to a user rather than to a survey, such as downloaded models."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home_folder() -> Path:
    """The folder that STREETTEXT_HOME names, else the system's place for it. It may not exist yet."""
    return Path(os.environ.get("STREETTEXT_HOME") or user_data_path("streettext", appauthor=False))
