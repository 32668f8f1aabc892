"""Calling an operation by name with plain values, as the command line and the plugin do."""

import base64
import dataclasses
import inspect
import json
import math
from collections.abc import Callable, Mapping
from datetime import date
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import UsageError
from ..options.commands import COMMANDS
from ..options.declaration import Kind, Option
from ..progress import OnProgress

# Each module is loaded only when it is needed, so that a search never waits for the image libraries.
OPERATIONS = {
    "detecting": ("detect", "score"),
    "editing": ("correct_heading", "info", "relink", "remove"),
    "indexing": ("demo", "index", "read"),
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
    options = {option.name: option for option in COMMANDS[name].options} if name in COMMANDS else {}
    given = {
        key: _checked(options[key], value) if key in options else value
        for key, value in values.items()
        if value is not None
    }
    function, arguments = operation(name), dict[str, Any]()
    for key, parameter in inspect.signature(function).parameters.items():
        if dataclasses.is_dataclass(parameter.default):
            settings: Any = type(parameter.default)
            fields = [field.name for field in dataclasses.fields(settings)]
            arguments[key] = settings(**{each: given.pop(each) for each in fields if each in given})
        elif key == "progress":
            arguments[key] = progress
    return function(**arguments, **given)


def as_json(value: object) -> str:
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _checked(option: Option, value: Any) -> Any:
    try:
        return _CONVERSIONS.get(option.kind, lambda same: same)(value)
    except ValueError as error:
        raise UsageError(f"{option.label}: '{value}' is not {_EXPECTED[option.kind]}.") from error


def _ids(value: str | list[int]) -> list[int]:
    return [int(each) for each in (value.replace(",", " ").split() if isinstance(value, str) else value)]


def _count(value: str | int) -> int:
    if int(value) < 0:
        raise ValueError(value)
    return int(value)


def _number(value: str | float) -> float:
    if not math.isfinite(float(value)):
        raise ValueError(value)
    return float(value)


_CONVERSIONS: dict[Kind, Callable[[Any], Any]] = {
    Kind.INTEGER: _count,
    Kind.NUMBER: _number,
    Kind.DATE: date.fromisoformat,
    Kind.IDS: _ids,
    **dict.fromkeys([Kind.FILE, Kind.FOLDER, Kind.FEATURES, Kind.NEW_FILE, Kind.NEW_FOLDER], Path),
}
_EXPECTED = {
    Kind.INTEGER: "a whole number, 0 or more",
    Kind.NUMBER: "a number such as 2.5",
    Kind.DATE: "a date such as 2026-12-31",
    Kind.IDS: "a list of ids such as 3,4,17",
}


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
