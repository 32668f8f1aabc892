"""Taking a survey's signs elsewhere, and checking them against a register or another date."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from ..errors import UsageError
from ..options.signs import EXPORT_FORMATS, REGISTER_DISTANCE, TABLE_FORMATS
from ..signs import comparison, inventory
from ..signs.layers import write_layer
from ..signs.register import STATUSES, check_register
from ..signs.report import write_report
from ..survey.file import PathLike, read_survey

FARTHEST_MATCH = 500.0


@dataclass(frozen=True)
class Written:
    output: Path
    counts: dict[str, int]

    def __str__(self) -> str:
        counts = ", ".join(f"{name}: {count:,}" for name, count in self.counts.items())
        return f"{counts.capitalize()}. Written to {self.output}."


def export(survey: PathLike, output: PathLike, *, reviewed_only: bool = False) -> Written:
    """Write the signs as GeoJSON, CSV or HTML, by the output's extension."""
    output = _checked(output, EXPORT_FORMATS)
    with read_survey(survey) as opened:
        signs = list(inventory.list_signs(opened, reviewed_only))
        if output.suffix.lower() == ".html":
            write_report(output, opened, signs)
        else:
            write_layer(output, inventory.COLUMNS, signs)
    return Written(output, {"signs": len(signs)})


def match_register(
    survey: PathLike,
    register: PathLike,
    output: PathLike,
    *,
    register_field: str = "name",
    distance: float = REGISTER_DISTANCE,
) -> Written:
    """Give each entry of a register a status, and list the signs that are in none."""
    output = _checked(output, TABLE_FORMATS)
    if output.resolve() == Path(register).resolve():
        raise UsageError("The result would replace the register. Give it another name.")
    if not 0 < distance <= FARTHEST_MATCH:
        raise UsageError(f"The distance must be over 0, and at most {FARTHEST_MATCH:.0f} m.")
    with read_survey(survey) as opened:
        columns, rows = check_register(opened, Path(register), register_field, distance)
    write_layer(output, columns, rows)
    return Written(output, _tally(STATUSES, (row["status"] for row in rows)))


def compare(
    survey: PathLike, output: PathLike, *, later: PathLike | None = None, since: date | None = None
) -> Written:
    """Compare a survey with a `later` one, or its captures before a day with those `since`."""
    output = _checked(output, TABLE_FORMATS)
    with read_survey(survey) as opened:
        if since and not later:
            rows = comparison.compare_periods(opened, since)
        elif later and not since:
            with read_survey(later) as other:
                rows = comparison.compare_surveys(opened, other)
        else:
            raise UsageError("Give either a later survey or a date to compare with.")
    write_layer(output, comparison.COLUMNS, rows)
    return Written(output, _tally(comparison.CHANGES, (row["change"] for row in rows)))


def _checked(output: PathLike, formats: Sequence[str]) -> Path:
    if Path(output).suffix.lower().removeprefix(".") not in formats:
        raise UsageError(f"The name of {output} must end in .{' or .'.join(formats)}.")
    return Path(output)


def _tally(names: Sequence[str], values: Iterable[str]) -> dict[str, int]:
    counts = Counter(values)
    return {name: counts[name] for name in names}
