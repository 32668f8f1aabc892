"""How an option and a command are declared."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field, fields
from typing import Any


class Kind(enum.Enum):
    FLAG = enum.auto()
    INTEGER = enum.auto()
    NUMBER = enum.auto()
    TEXT = enum.auto()
    CHOICE = enum.auto()
    DATE = enum.auto()  # 2026-12-31
    CRS = enum.auto()  # EPSG:2154, or WKT
    AREA = enum.auto()  # west,south,east,north, or a WKT polygon, in WGS 84
    FILE = enum.auto()
    FILES = enum.auto()
    FOLDER = enum.auto()
    FEATURES = enum.auto()  # a GeoJSON file; Processing takes any vector layer
    SURVEY = enum.auto()
    NEW_FILE = enum.auto()
    NEW_FOLDER = enum.auto()


@dataclass(frozen=True)
class Option:
    name: str
    kind: Kind
    label: str
    help: str
    default: Any = None
    choices: tuple[str, ...] = ()
    required: bool = False
    advanced: bool = False


@dataclass(frozen=True)
class Command:
    """An operation as users meet it. Required options are positional on the command line."""

    name: str
    label: str
    help: str
    options: tuple[Option, ...]


def setting(kind: Kind, label: str, help: str, default: Any = None, **details: Any) -> Any:
    """A field of a settings class that is an option too."""
    return field(default=default, metadata={"kind": kind, "label": label, "help": help, **details})


def options_of(settings: type) -> tuple[Option, ...]:
    return tuple(Option(each.name, default=each.default, **each.metadata) for each in fields(settings))
