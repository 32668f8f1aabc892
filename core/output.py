"""Writing a file whole, or not at all."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import StreetTextError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` only if all went well."""
    try:
        with draft_folder(path.parent) as folder:
            yield folder / path.name
            (folder / path.name).replace(path)
    except OSError as error:
        raise StreetTextError(f"{path} can't be written: {error.strerror or error}.") from error


@contextmanager
def draft_folder(parent: Path) -> Iterator[Path]:
    """Not `tempfile`'s, whose files stay private on Windows, and which spins there if it may not write."""
    folder = parent / f".streettext-{uuid.uuid4().hex[:8]}"
    folder.mkdir()
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
