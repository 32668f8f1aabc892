"""The one way in: any source becomes captures, and a reason for each thing left out."""

from collections.abc import Iterator
from pathlib import Path

from ..capture import Capture, LeftOut
from ..errors import UsageError
from ..options.sources import SourceSettings
from . import folder
from .selection import Selection
from .sequences import in_sequences


def find_captures(source: str, settings: SourceSettings) -> Iterator[Capture | LeftOut]:
    selection = Selection(settings)
    path = Path(source).resolve()
    if not path.exists():
        raise UsageError(f"There is no file or folder {source}.")
    return selection.captures(in_sequences(folder.find(path, settings)))
