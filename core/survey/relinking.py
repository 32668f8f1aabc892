"""Finding a survey's images again after they were moved."""

import os
from collections import defaultdict
from itertools import takewhile
from operator import eq
from pathlib import Path, PurePosixPath

from ..errors import ImageError
from ..sources.folder import capture_of
from .file import Survey


def relink_missing(survey: Survey, folder: Path) -> tuple[int, int]:
    """Point each missing image at its file under `folder`. Gives how many were found, and how many not."""
    namesakes: defaultdict[str, list[Path]] = defaultdict(list)
    for parent, _, names in os.walk(folder.resolve()):
        for name in names:
            namesakes[name].append(Path(parent, name))
    rows = survey.connection.execute(
        "SELECT path, fingerprint, seconds FROM captures WHERE service IS NULL GROUP BY path"
    ).fetchall()
    missing = [row for row in rows if not survey.real_path(row["path"]).exists()]
    moves = []
    for row in missing:
        old = PurePosixPath(row["path"])
        candidates = namesakes[old.name]
        if row["fingerprint"] and row["seconds"] is None:
            candidates = [path for path in candidates if _fingerprint(path) == row["fingerprint"]]
        if new := _closest(old, candidates):
            moves.append((survey.stored_path(new), row["path"]))
    with survey.transaction() as connection:
        connection.executemany("UPDATE captures SET path = ? WHERE path = ?", moves)
    return len(moves), len(missing) - len(moves)


def _fingerprint(path: Path) -> str | None:
    try:
        return capture_of(path).fingerprint
    except ImageError:
        return None


def _closest(old: PurePosixPath, candidates: list[Path]) -> Path | None:
    """Cameras reuse names from run to run, so the folders decide; and a tie is not guessed."""
    shared = [sum(takewhile(bool, map(eq, old.parts[::-1], path.parts[::-1]))) for path in candidates]
    best = max(shared, default=0)
    return candidates[shared.index(best)] if shared.count(best) == 1 else None
