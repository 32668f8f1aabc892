"""Reads the vector layers that users give."""

from pathlib import Path
from typing import Any

import numpy as np
import pyogrio.errors
import pyogrio.raw
import shapely
from numpy.typing import NDArray
from pyproj import Transformer

from ..errors import UsageError
from .inventory import Row

Shapes = NDArray[Any]


def file_and_layer(source: Path) -> tuple[Path, str | None]:
    """A source is FILE or, as QGIS writes it, FILE|layername=LAYER."""
    path, _, layer = str(source).partition("|layername=")
    return Path(path), layer or None


def read_layer(source: Path) -> tuple[Shapes, list[Row]]:
    """Each feature's shape in WGS 84, or None, and its attributes."""
    path, layer = file_and_layer(source)
    if not path.exists():
        raise UsageError(f"There is no file {path}.")
    try:
        meta, _, geometry, columns = pyogrio.raw.read(
            path, layer or _only_layer(path), force_2d=True, datetime_as_string=True
        )
    except (pyogrio.errors.DataSourceError, pyogrio.errors.DataLayerError) as error:
        raise UsageError(f"{path} can't be read as a vector layer: {error}") from error
    if geometry is None or not meta["crs"]:
        raise UsageError(f"{path} has no shapes in a known coordinate system. Save it with one.")
    to_degrees = Transformer.from_crs(meta["crs"], "EPSG:4326", always_xy=True).transform
    shapes = shapely.transform(shapely.from_wkb(geometry, on_invalid="ignore"), to_degrees, interleaved=False)
    shapes[shapely.is_empty(shapes)] = None
    if (np.abs(shapely.get_coordinates(shapes)) > (360, 90)).any():
        raise UsageError(f"{path} has coordinates that lie outside its coordinate system, {meta['crs']}.")
    # NaN, which stands for NULL, is the one value that differs from itself.
    values = [[each if each == each else None for each in column.tolist()] for column in columns]
    rows = [dict(zip(meta["fields"], row, strict=True)) for _, *row in zip(shapes, *values, strict=True)]
    return shapes, rows


def _only_layer(path: Path) -> str | None:
    """Tables with no shapes, such as QGIS's saved styles, don't count."""
    names = [name for name, shape in pyogrio.list_layers(path) if shape]
    if len(names) > 1:
        example = f'"{path}|layername={names[0]}"'
        raise UsageError(f"{path.name} has several layers: {', '.join(names)}. Name one, as in {example}.")
    return names[0] if names else None
