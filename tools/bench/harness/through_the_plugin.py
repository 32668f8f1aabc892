"""The half of the `interfaces` benchmark that runs inside QGIS, on its Python."""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import processing
import qgis.utils
from qgis.core import QgsApplication, QgsProcessingFeatureSourceDefinition, QgsProject, QgsVectorLayer

Values = dict[str, Any]
Trials = dict[str, tuple[str, Values]]

TRIALS = Path(os.environ["BENCH_TRIALS"])
NOT_IN_PROCESSING = ("review",)
NOT_IN_THE_DOCK = ("export", "match-register", "compare", "place")
bench = qgis.utils.plugins["streettext"].bench


def wait_for_jobs() -> None:
    while bench.jobs.is_busy:
        QgsApplication.processEvents()
        time.sleep(0.002)


def in_processing(name: str, values: Values) -> None:
    parameters = {"OUTPUT": "memory:", **{key.upper(): value for key, value in values.items()}}
    if name == "read":
        captures = QgsProject.instance().addMapLayer(QgsVectorLayer(f"{values['survey']}|layername=captures"))
        captures.selectByIds([int(values["captures"])])
        name, parameters["INPUT"] = "detect", QgsProcessingFeatureSourceDefinition(captures.id(), True)
    processing.run(f"streettext:{name.replace('-', '')}", parameters)


def in_the_dock(name: str, values: Values) -> None:
    if name in ("search", "review"):
        bench.core.request(name, values).result()
        return
    replies: list[Values] = []
    bench.jobs.run(name, name, values, replies.append)
    wait_for_jobs()
    if not replies:
        raise RuntimeError(f"{name} failed in the dock.")


def time_each(trials: Trials, run: Callable[[str, Values], None], but: tuple[str, ...]) -> dict[str, float]:
    bench.core.request("hints", {"survey": trials["Search"][1]["survey"]}).result()
    seconds = {}
    for feature, (name, values) in trials.items():
        if name not in but:
            start = time.perf_counter()
            run(name, values)
            seconds[feature] = time.perf_counter() - start
    return seconds


def main() -> None:
    bench.jobs.set_up()
    wait_for_jobs()
    for_processing, for_the_dock = json.loads(TRIALS.read_text())
    seconds = [
        time_each(for_processing, in_processing, NOT_IN_PROCESSING),
        time_each(for_the_dock, in_the_dock, NOT_IN_THE_DOCK),
    ]
    TRIALS.with_suffix(".seconds").write_text(json.dumps(seconds))


main()
