"""What a source holds, before anything is read, downloaded or stored."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..capture import Capture, LeftOut
from ..errors import UsageError
from ..options.sources import SourceSettings
from ..progress import OnProgress, Stage
from ..sources.finding import find_captures
from ..spreadsheet import write_csv
from ..survey.file import PathLike
from .checking import command

MOST_REASONS = 50
_COLUMNS = (
    "name",
    "outcome",
    "reason",
    "longitude",
    "latitude",
    "heading",
    "heading_source",
    "taken_at",
    "sequence",
)


@dataclass
class Preview:
    """What a source holds."""

    images: int = 0
    with_position: int = 0
    with_heading: int = 0
    with_time: int = 0
    left_out: int = 0
    download_bytes: int = 0
    # The commonest reasons for leaving something out or doubting it, with a count and the first example.
    reasons: list[tuple[int, str, str]] = field(default_factory=list)

    def __str__(self) -> str:
        download = f" About {self.download_bytes / 1e6:,.0f} MB to download." if self.download_bytes else ""
        totals = (
            f"Images: {self.images:,}; with a position: {self.with_position:,}; "
            f"with a heading: {self.with_heading:,}; with a time: {self.with_time:,}. "
            f"Left out: {self.left_out:,}.{download}"
        )
        return totals + "".join(f"\n{count:>7,}  {why} ({example})" for count, why, example in self.reasons)


@command
def preview(
    source: PathLike,
    *,
    sources: SourceSettings = SourceSettings(),
    table: PathLike | None = None,
    progress: OnProgress | None = None,
) -> Preview:
    """Count what `index` would add and leave out. `table` names a CSV file to get a row for each."""
    inputs = [Path(each).resolve() for each in (source, sources.poses) if each]
    if table and (Path(table).suffix.lower() != ".csv" or Path(table).resolve() in inputs):
        raise UsageError(f"The table needs a .csv file of its own, and {table} is none.")
    result, reasons, examples = Preview(), Counter[str](), dict[str, str]()
    looking, stage = (Stage(name, None, progress) for name in ("Finding images", "Counting"))

    def counted(found: Iterable[Capture | LeftOut]) -> Iterator[Capture | LeftOut]:
        for each in found:
            if isinstance(each, Capture):
                result.images += 1
                result.with_position += each.position is not None
                result.with_heading += each.pose.heading is not None
                result.with_time += each.taken_at is not None
                result.download_bytes += each.download_bytes
            else:
                result.left_out += 1
            if reason := each.note if isinstance(each, Capture) else f"Left out. {each.reason}":
                reasons[reason] += 1
                examples.setdefault(reason, Path(each.name).name)
            stage.advance()
            yield each

    found = counted(find_captures(str(source), sources, looking.advance))
    if table:
        write_csv(Path(table), _COLUMNS, map(_row, found))
    for _ in found:
        pass
    commonest = reasons.most_common(MOST_REASONS)
    result.reasons = [(count, reason, examples[reason]) for reason, count in commonest]
    return result


def _row(found: Capture | LeftOut) -> tuple[object, ...]:
    if isinstance(found, LeftOut):
        return found.name, "failed" if found.failed else "left out", found.reason
    position = (found.position.longitude, found.position.latitude) if found.position else (None, None)
    taken_at = found.taken_at and found.taken_at.isoformat()
    return (
        found.name,
        "capture",
        found.note,
        *position,
        found.pose.heading,
        found.heading_source,
        taken_at,
        found.sequence,
    )
