"""Filling a survey: from a source to captures, to words, to signs."""

import hashlib
import json
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from typing import Literal, TypeVar

from ..capture import Capture, LeftOut
from ..errors import ImageError, StreetTextError, UsageError
from ..home import home_folder
from ..options.indexing import REDO
from ..options.reading import ReadingSettings, WorkerSettings
from ..options.sources import TABLE_SUFFIXES, SourceSettings
from ..progress import OnProgress, Stage
from ..sources.finding import find_captures
from ..survey.captures import Arrival, add_captures
from ..survey.file import PathLike, Survey, write_survey
from ..survey.rows import capture_of, capture_row
from ..survey.words import store_failure, store_reading
from .signs import update_signs

Redo = Literal["failed", "other-engine", "all"]
Item = TypeVar("Item")

MOST_LISTED = 1000
_SECONDS_A_TRANSACTION = 0.5


@dataclass
class Report:
    """What a run did."""

    added: int = 0
    changed: int = 0
    known: int = 0
    without_position: int = 0
    left_out: int = 0
    read: int = 0
    words: int = 0
    failed: int = 0
    # The first thousand failures; and as many of the other things left out, or noted about a capture.
    failures: list[LeftOut] = field(default_factory=list)
    remarks: list[LeftOut] = field(default_factory=list)

    def note(self, problem: LeftOut) -> None:
        self.failed += problem.failed
        listed = self.failures if problem.failed else self.remarks
        if len(listed) < MOST_LISTED:
            listed.append(problem)

    def __str__(self) -> str:
        counts = {
            "added": self.added,
            "updated": self.changed,
            "already there": self.known,
            "without a position": self.without_position,
            "left out": self.left_out,
            "read": self.read,
            "failed": self.failed,
        }
        summary = ", ".join(f"{count:,} {what}" for what, count in counts.items() if count)
        words = f" Words found: {self.words:,}." if self.read else ""
        return f"Images: {summary}.{words}" if summary else "Every capture has already been read."


def index(
    source: PathLike,
    survey: PathLike,
    *,
    sources: SourceSettings = SourceSettings(),
    reading: ReadingSettings = ReadingSettings(),
    workers: WorkerSettings = WorkerSettings(),
    detect: bool = True,
    redo: Redo | None = None,
    progress: OnProgress | None = None,
) -> Report:
    """Add a source's captures to a survey, read those not yet read, and place the signs."""
    if Path(survey).suffix.lower() != ".gpkg":
        raise UsageError(f"A survey's name ends in .gpkg, and {Path(survey).name} doesn't.")
    tick = Stage("Finding images", None, progress).advance
    found = _with_a_capture(find_captures(str(source), sources, tick), source)
    overrule = _says_where(source, sources)
    report = Report()
    with _only_run(survey), write_survey(survey, create=True) as opened:
        _add(opened, found, overrule, report, progress)
        if detect:
            _read(opened, _unread(opened, redo, reading), reading, workers, report, progress)
        update_signs(opened, progress)
    return report


def read(
    survey: PathLike,
    *,
    captures: Sequence[int] | None = None,
    reading: ReadingSettings = ReadingSettings(),
    workers: WorkerSettings = WorkerSettings(),
    redo: Redo | None = None,
    progress: OnProgress | None = None,
) -> Report:
    """Read the captures that are not yet read, or else exactly `captures`, and place the signs."""
    report = Report()
    with write_survey(survey) as opened:
        if captures is None:
            with _only_run(survey):
                _read(opened, _unread(opened, redo, reading), reading, workers, report, progress)
        else:
            _read(opened, captures, reading, workers, report, progress, is_awaited=True)
        update_signs(opened, progress, only=captures)
    return report


def demo(
    survey: PathLike,
    *,
    reading: ReadingSettings = ReadingSettings(),
    workers: WorkerSettings = WorkerSettings(),
    detect: bool = True,
    progress: OnProgress | None = None,
) -> Report:
    """Draw a street of shops into a folder beside the survey, and index it."""
    from ..demo.street import draw_street

    Stage("Drawing the demo street", None, progress)
    folder = Path(survey).with_name(f"{Path(survey).stem}-demo-images")
    draw_street(folder)
    return index(folder, survey, reading=reading, workers=workers, detect=detect, progress=progress)


def _says_where(source: PathLike, sources: SourceSettings) -> bool:
    """Only a user who says how to place images means to overrule where they already are."""
    choosing_only = replace(sources, spacing=0.0, area=None, since=None, until=None, only_360=False)
    return choosing_only != SourceSettings() or Path(source).suffix.lower() in TABLE_SUFFIXES


def _with_a_capture(found: Iterator[Capture | LeftOut], source: PathLike) -> Iterator[Capture | LeftOut]:
    """The same things, once it is certain that there will be something to make a survey of."""
    left_out: list[LeftOut] = []
    for each in found:
        if isinstance(each, Capture):
            return chain(left_out, [each], found)
        left_out.append(each)
    left_out.sort(key=lambda each: not each.failed)
    reasons = "".join(f"\n{each.name}: {each.reason}" for each in left_out[:10])
    raise StreetTextError(f"No usable image was found in {source}.{reasons}")


def _add(
    survey: Survey,
    found: Iterable[Capture | LeftOut],
    overrule: bool,
    report: Report,
    progress: OnProgress | None,
) -> None:
    stage = Stage("Adding captures", None, progress)
    for batch in _batches(found):
        captures = [each for each in batch if isinstance(each, Capture)]
        with survey.transaction():
            arrivals = add_captures(survey, captures, overrule)
        report.added += arrivals.count(Arrival.NEW)
        report.changed += arrivals.count(Arrival.CHANGED)
        report.known += arrivals.count(Arrival.KNOWN)
        for capture, arrival in zip(captures, arrivals, strict=True):
            if arrival is not Arrival.KNOWN:
                report.without_position += capture.position is None
                if capture.note:
                    report.note(LeftOut(capture.name, capture.note))
        for each in batch:
            if isinstance(each, LeftOut):
                report.left_out += not each.failed
                report.note(each)
        stage.advance(len(batch))


def _batches(items: Iterable[Item], most: int = 20_000) -> Iterator[list[Item]]:
    """Gathered outside a transaction, so that a slow source never keeps the survey locked."""
    batch: list[Item] = []
    due = time.monotonic() + _SECONDS_A_TRANSACTION
    for item in items:
        batch.append(item)
        if len(batch) == most or time.monotonic() > due:
            yield batch
            batch, due = [], time.monotonic() + _SECONDS_A_TRANSACTION
    yield batch


def _unread(survey: Survey, redo: Redo | None, reading: ReadingSettings) -> list[int]:
    if redo not in (None, *REDO.choices):
        raise UsageError(f"redo is one of {', '.join(REDO.choices)}, not '{redo}'.")
    engine = None
    if redo == "other-engine":
        from ..text.engines import load_engine

        engine, _ = load_engine(reading)
    rows = survey.connection.execute(
        """SELECT fid FROM captures WHERE status = 'pending' OR :redo = 'all'
           OR (:redo = 'failed' AND status = 'failed') OR engine != :engine ORDER BY fid""",
        {"redo": redo, "engine": engine},
    )
    return [row["fid"] for row in rows]


def _read(
    survey: Survey,
    ids: Sequence[int],
    reading: ReadingSettings,
    workers: WorkerSettings,
    report: Report,
    progress: OnProgress | None,
    is_awaited: bool = False,
) -> None:
    if not ids:
        return
    stage = Stage("Reading", len(ids), progress)
    # Importing needs none of the image libraries, which take a while to load.
    from ..reading.batch import Errand, read_many, read_one

    errands = (Errand(number, capture) for number, capture in _captures(survey, ids))
    if is_awaited and len(ids) == 1 and not workers.scheduler:
        outcomes = read_one(Errand(ids[0], capture_of(capture_row(survey, ids[0]), survey)), reading, workers)
    else:
        outcomes = read_many(errands, len(ids), reading, workers)
    with closing(outcomes):
        for batch in outcomes:
            if batch:
                with survey.transaction():
                    for errand, outcome in batch:
                        if isinstance(outcome, ImageError):
                            store_failure(survey, errand.number, str(outcome))
                            report.note(LeftOut(errand.capture.name, str(outcome), failed=True))
                        else:
                            store_reading(survey, errand.number, outcome)
                            report.read += 1
                            report.words += sum(len(line.words) for line in outcome.lines)
            stage.advance(len(batch))


def _captures(survey: Survey, ids: Sequence[int], page: int = 200) -> Iterator[tuple[int, Capture]]:
    for start in range(0, len(ids), page):
        rows = survey.connection.execute(
            "SELECT * FROM captures WHERE fid IN (SELECT value FROM json_each(?))",
            (json.dumps(list(ids[start : start + page])),),
        ).fetchall()
        yield from ((row["fid"], capture_of(row, survey)) for row in rows)


@contextmanager
def _only_run(survey: PathLike) -> Iterator[None]:
    """Two runs would read the same images twice. The system drops the lock if this process is killed."""
    from filelock import FileLock, Timeout

    name = hashlib.sha256(bytes(Path(survey).resolve())).hexdigest()[:16]
    lock = FileLock(home_folder() / "locks" / name, blocking=False)
    try:
        lock.acquire()
    except Timeout as error:
        raise StreetTextError(f"Another run is already filling {survey}. Wait for it, or stop it.") from error
    try:
        yield
    finally:
        lock.release()
