"""Calling an operation by name with plain values, as the command line and the plugin do."""

import base64
import dataclasses
import inspect
import json
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any

from ..errors import UsageError
from ..options.declaration import options_of
from ..options.reading import ReadingSettings
from ..options.values import Settings
from ..progress import OnProgress

# Each module is loaded only when it is needed, so that a search never waits for the image libraries.
OPERATIONS = {
    "detecting": ("detect", "score"),
    "editing": ("correct_heading", "info", "relink", "remove"),
    "indexing": ("demo", "index", "read", "settings_of"),
    "installing": ("engines", "fetch_models"),
    "inventory": ("compare", "export", "match_register"),
    "previewing": ("preview",),
    "searching": ("crops", "hints", "locate", "locate_capture", "search", "sign"),
    "signs": ("place", "review"),
    "viewing": ("best_view", "step", "thumbnail", "view"),
}


def operation(name: str) -> Callable[..., Any]:
    name = name.replace("-", "_")
    for module, names in OPERATIONS.items():
        if name in names:
            return getattr(import_module(f".{module}", __package__), name)
    raise UsageError(f"There is no operation '{name}'.")


def call(name: str, values: Mapping[str, Any], progress: OnProgress | None = None) -> Any:
    """`values` are flat: a parameter that is a settings class gathers those named like its fields."""
    given = {key: value for key, value in values.items() if value is not None}
    function, arguments = operation(name), dict[str, Any]()
    for key, parameter in inspect.signature(function).parameters.items():
        settings = parameter.default
        if (name, key) == ("read", "reading"):  # What is not given stays as in the survey's last run.
            settings = operation("settings_of")(given["survey"]) or ReadingSettings()
        if isinstance(settings, Settings):
            own = [option.name for option in options_of(type(settings)) if option.name in given]
            arguments[key] = type(settings)(**vars(settings) | {each: given.pop(each) for each in own})
        elif key == "progress":
            arguments[key] = progress
    return function(**arguments, **given)


def as_json(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        names = [field.name for field in dataclasses.fields(value)]
        names += [name for name, member in vars(type(value)).items() if isinstance(member, property)]
        return {name: getattr(value, name) for name in names}
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if hasattr(value, "tolist"):  # from NumPy
        return (value.astype(float).round(2) if value.ndim else value).tolist()
    return str(value)
