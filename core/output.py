"""Writing a file whole, or not at all."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import StreetTextError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` only if all went well."""
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".streettext-") as folder:
            yield Path(folder, path.name)
            Path(folder, path.name).replace(path)
    except OSError as error:
        raise StreetTextError(f"{path} can't be written: {error.strerror or error}.") from error
