"""What the user chose in Settings ▸ Options ▸ Street Text."""

from __future__ import annotations

import json
from typing import Any

from qgis.core import QgsSettings

from ..core.options.indexing import READING

# The plugin's environment has no Dask.
READING_OPTIONS = tuple(option for option in READING if option.name != "scheduler")
_KEY = "streettext/reading"


def reading_values() -> dict[str, Any]:
    return json.loads(QgsSettings().value(_KEY, "{}"))


def save_reading_values(values: dict[str, Any]) -> None:
    # As JSON, since QgsSettings gives numbers and flags back as text.
    QgsSettings().setValue(_KEY, json.dumps(values))
