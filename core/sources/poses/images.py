"""The file that a row means. Tables drop extensions and zeros, and hold paths from other computers."""

import os
import unicodedata
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path, PurePosixPath

from ...capture import LeftOut
from ...errors import ImageError
from ..files import ANY_DEPTH, is_image, walk


class Images:
    def __init__(self, root: Path, table_folder: Path, depth: int = ANY_DEPTH) -> None:
        self._table_folder = table_folder
        self._walked = list(walk(root, depth))
        self._by_key: dict[str, tuple[str, ...]] = {}
        # Not a set, which the garbage collector would walk again and again.
        self._taken: dict[str, None] = {}
        for found in self._walked:
            if not isinstance(found, LeftOut):
                start = _start_of(found[0])
                for name in filter(is_image, found[1]):
                    key = _key(name)
                    self._by_key[key] = (*self._by_key.get(key, ()), start + name)

    def named(self, cell: str) -> str | None:
        """The path, or None if there is no such file. Raises ImageError if several fit equally."""
        written = cell.replace("\\", "/")
        name = written.rpartition("/")[2]
        paths = self._by_key.get(_key(name), ()) if self._by_key else ()
        if paths and is_image(name):
            # Only a bare number can have lost its zeros.
            paths = tuple(path for path in paths if _stem(path.rpartition(os.sep)[2]) == _stem(name))
        if len(paths) == 1 and "/" not in written:
            return paths[0]
        if "/" in written:
            # Not Path.is_file(), which raises for a name that is too long.
            direct = os.path.normpath(self._table_folder / written)
            if direct in paths or (not paths and os.path.isfile(direct)):  # noqa: PTH113
                return direct
        if len(paths) < 2:
            return paths[0] if paths else None
        ranked = sorted((self._likeness(written, path), path) for path in paths)
        if ranked[-1][0] == ranked[-2][0]:
            raise ImageError(
                "Several files have this name. Give the row its folder too, or import a folder at a time."
            )
        return ranked[-1][1]

    def take(self, path: str) -> bool:
        """False if an earlier row took this file."""
        is_new = path not in self._taken
        self._taken[path] = None
        return is_new

    def untaken(self) -> Iterator[tuple[Path, list[str]] | LeftOut]:
        for found in self._walked:
            if isinstance(found, LeftOut):
                yield found
            else:
                start = _start_of(found[0])
                yield found[0], [name for name in found[1] if start + name not in self._taken]

    def _likeness(self, written: str, path: str) -> tuple[int, bool, bool, bool]:
        """The folders that agree at the end, then the extension, lying beside the table, and being a JPEG."""
        wanted, found = PurePosixPath(written.casefold()), PurePosixPath(Path(path).as_posix().casefold())
        folders = sum(takewhile(bool, map(str.__eq__, wanted.parent.parts[::-1], found.parent.parts[::-1])))
        beside = Path(path).parent == self._table_folder
        return folders, wanted.suffix == found.suffix, beside, found.suffix == ".jpg"


def _start_of(folder: Path) -> str:
    """Paths are kept as text, since a million Path objects would take 400 MB."""
    return str(folder).rstrip(os.sep) + os.sep


def _stem(name: str) -> str:
    stem = name.rpartition(".")[0] if is_image(name) else name
    return unicodedata.normalize("NFC", stem).casefold()


def _key(name: str) -> str:
    stem = _stem(name)
    return stem.lstrip("0") if stem.isdecimal() else stem
