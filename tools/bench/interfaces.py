"""Every feature through every interface, on the demo street and on a made-up town, in seconds on the clock.

Each interface works on a copy of its own. The library is already imported, and the plugin has answered one
question. Nothing is drawn: the `desktop` benchmark has that.
"""

import json
import os
import shutil
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import streettext
from streettext.core.operations.calling import call, operation
from streettext.core.options.commands import COMMANDS
from streettext.core.options.declaration import Kind

from ..data import data_folder
from ..desktop import run_in_desktop
from ..ppocr_models import models_folder
from .harness.programs import time_program
from .harness.tables import print_table
from .harness.town import CITY, town

Values = dict[str, Any]
# Each feature's command and values, in the order in which they are run.
Trials = dict[str, tuple[str, Values]]

INTERFACES = ("Library", "Command line", "Processing", "Dock")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        demo = Path(scratch, "demo.gpkg")
        streettext.demo(demo, reading=streettext.ReadingSettings(models=models_folder()))
        for survey in (demo, town(CITY // 50)[0]):
            folder = Path(scratch, survey.stem)
            library, command_line, *in_qgis = (_trials(survey, folder / name) for name in INTERFACES)
            columns = [
                {feature: _time_call(*trial) for feature, trial in library.items()},
                {feature: _time_command(*trial) for feature, trial in command_line.items()},
                *_time_in_qgis(in_qgis, folder / "trials.json"),
            ]
            rows = [(feature, *(column.get(feature) for column in columns)) for feature in library]
            print_table(str(streettext.info(survey)), ("Feature", *INTERFACES), rows)


def _trials(original: Path, folder: Path) -> Trials:
    folder.mkdir(parents=True)
    survey, signs, street = shutil.copy(original, folder), folder / "signs.geojson", data_folder() / "street"
    models, added = models_folder(), str(streettext.info(original).captures + 1)
    trials: Trials = {
        "Search": ("search", {"query": "bakrey"}),
        "Search for one thing near another": ("search", {"query": "hotel near 12"}),
        "Review a sign": ("review", {"sign": 1, "text": "Bakery"}),
        "Export GeoJSON": ("export", {"output": signs}),
        "Export a page": ("export", {"output": folder / "signs.html"}),
        "Match a register of every sign": (
            "match-register",
            {"register": signs, "register_field": "text", "output": folder / "matched.csv"},
        ),
        "Compare two surveys": ("compare", {"later": original, "output": folder / "changes.csv"}),
        "Correct a sequence's headings": ("correct-heading", {"captures": "1", "offset": 0.5}),
        "Remove a capture": ("remove", {"captures": "2"}),
        "Place all the signs again": ("place", {}),
        "Relink": ("relink", {"folder": street}),
        "Add and read the street set": ("index", {"source": street, "models": models}),
        "The same, with nothing left to do": ("index", {"source": street, "models": models}),
        "Read one capture again": ("read", {"captures": added, "models": models}),
        "Locate a panorama": ("locate", {"photo": street / "lyon_2.jpg", "models": models}),
    }
    return {feature: (name, {"survey": survey, **values}) for feature, (name, values) in trials.items()}


def _time_call(name: str, values: Values) -> float:
    operation(name)
    start = time.perf_counter()
    call(name, values)
    return time.perf_counter() - start


def _time_command(name: str, values: Values) -> float:
    command: list[object] = [Path(sys.executable).with_name("streettext"), name]
    for option in (option for option in COMMANDS[name].options if option.name in values):
        if not option.required:
            command.append(f"--{option.name.replace('_', '-')}")
        elif option.kind in (Kind.NEW_SURVEY, Kind.NEW_FILE):
            command.append("-o")
        command.append(values[option.name])
    return time_program(command).seconds


def _time_in_qgis(trials: list[Trials], exchange: Path) -> list[dict[str, float]]:
    exchange.write_text(json.dumps(trials, default=str))
    script = Path(__file__).with_name("harness") / "through_the_plugin.py"
    run_in_desktop(script, os.environ.get("QGIS_PREFIX"), BENCH_TRIALS=str(exchange))
    return json.loads(exchange.with_suffix(".seconds").read_text())
