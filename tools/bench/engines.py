"""Accuracy, core-seconds and peak memory of each engine beside its peers."""

import sys
from collections.abc import Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor

from streettext.core.scoring.labels import LabelledSet
from streettext.core.scoring.summary import score

from .harness.contestants import PEERS, Results, install_peers, run
from .harness.sets import SETS, BenchSet
from .harness.tables import print_table

AT_ONCE = 2
# Speeds are given as ratios to these, where they read the same images.
YARDSTICKS = ("panoocr", "rapidocr", "ppocr-whole-band")


def main(engines: Sequence[str] = (), sets: Sequence[str] = (), full: bool = False) -> None:
    """With `full`, the peers read every image, not their subset."""
    chosen = [(SETS[name], SETS[name].load()) for name in sets or SETS]
    if not engines or {"rapidocr", "panoocr"} & set(engines):
        install_peers()
    with ThreadPoolExecutor(AT_ONCE) as pool:
        runs = [_start(pool, bench_set, labelled, engines, full) for bench_set, labelled in chosen]
        for (bench_set, labelled), futures in zip(chosen, runs, strict=True):
            print(f"Reading: {bench_set.title}…", file=sys.stderr)
            results = {name: future.result() for name, future in futures.items()}
            parts = {"all": labelled} | {part: labelled.where(keep) for part, keep in bench_set.parts.items()}
            if not full and set(PEERS) & set(results):
                parts["the peers' subset"] = bench_set.peer_subset(labelled)
            for part, subset in parts.items():
                compare(f"{bench_set.title}: {part}", subset, results, bench_set.columns)


def _start(
    pool: Executor, bench_set: BenchSet, labelled: LabelledSet, engines: Sequence[str], full: bool
) -> dict[str, Future[Results]]:
    futures = {}
    for name in engines or bench_set.contestants:
        if name == "panoocr" and name not in bench_set.contestants:  # It takes only panoramas.
            continue
        share = bench_set.peer_subset(labelled) if name in PEERS and not full else labelled
        futures[name] = pool.submit(run, name, [image.path for image in share.images])
    return futures


def compare(title: str, labelled: LabelledSet, results: dict[str, Results], columns: Sequence[str]) -> None:
    """One table of all who read every one of these images."""
    paths = [image.path for image in labelled.images]
    complete = [name for name, found in results.items() if found.keys() >= set(paths)]
    entrants = {name: [results[name][path] for path in paths] for name in complete}
    if not entrants:
        return
    seconds = {name: sum(each.seconds for each in found) / len(paths) for name, found in entrants.items()}
    yardsticks = [name for name in YARDSTICKS if name in entrants]
    rows = []
    for name, found in entrants.items():
        figures = score(labelled, [each.lines for each in found])
        peak = max(each.megabytes for each in results[name].values())
        ratios = [seconds[yardstick] / seconds[name] for yardstick in yardsticks]
        rows.append([name, *(figures[column] for column in columns), seconds[name], *ratios, peak])
    header = [
        "Engine",
        *(column.replace("_", " ").capitalize() for column in columns),
        "Core-seconds an image",
        *(f"Speed, × {name}" for name in yardsticks),
        "Peak MB of its run",
    ]
    print_table(f"{title} ({len(paths)} images)", header, rows)
