"""The most captures a second that a Dask scheduler and the one writer can pass, with a trivial engine."""

import tempfile
import time
from pathlib import Path

from distributed import LocalCluster
from PIL import Image

import streettext

from .harness import trivial
from .harness.tables import print_table

CAPTURES = 5000


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, survey = Path(scratch, "images"), Path(scratch, "survey.gpkg")
        folder.mkdir()
        for number in range(CAPTURES):
            Image.new("L", (64, 32), number % 256).save(folder / f"{number}.png")
        streettext.index(folder, survey, detect=False)
        _read_on_cluster(survey)


def _read_on_cluster(survey: Path) -> None:
    options = {"host": "127.0.0.1", "dashboard_address": None, "preload": [trivial.__name__]}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        reading = streettext.ReadingSettings("stroke", crops=False, keep_plates=True)
        clocks = time.perf_counter, time.process_time, time.thread_time
        starts = [clock() for clock in clocks]
        report = streettext.read(survey, reading=reading, scheduler=cluster.scheduler_address)
        seconds, spent, writing = (clock() - start for clock, start in zip(clocks, starts, strict=True))
    if report.read != CAPTURES:
        raise SystemExit(f"Not every capture was read. {report}")
    rows = [
        ("Measured, with the two workers on the same cores", CAPTURES / seconds),
        ("By the core-seconds of the writer, the client and the scheduler together", CAPTURES / spent),
        ("By those of the writer alone", CAPTURES / writing),
    ]
    print_table(f"{CAPTURES:,} captures of 17 words each", ("Ceiling", "Captures a second"), rows)
