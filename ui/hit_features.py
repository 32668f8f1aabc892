"""Hits as features, for the dock's "Save as layer" and for Processing."""

from __future__ import annotations

from typing import Any

from qgis.core import QgsFeature, QgsField, QgsFields, QgsGeometry
from qgis.PyQt.QtCore import QVariant

from .geography import point_of

_TEXT, _NUMBER, _ID = QVariant.String, QVariant.Double, QVariant.LongLong
HIT_COLUMNS = {
    "text": _TEXT,
    "score": _NUMBER,
    "confidence": _NUMBER,
    "azimuth": _NUMBER,
    "error_m": _NUMBER,
    "image": _TEXT,
    "taken_at": _TEXT,
    "sign_id": _ID,
    "near": _TEXT,
}
PLACE_COLUMNS = {"text": _TEXT, "score": _NUMBER, "image": _TEXT}


def fields_of(columns: dict[str, Any]) -> QgsFields:
    fields = QgsFields()
    for name, kind in columns.items():
        fields.append(QgsField(name, kind))
    return fields


def feature_of(hit: dict[str, Any], fields: QgsFields) -> QgsFeature:
    feature = QgsFeature(fields)
    feature.setAttributes([hit.get(name) for name in fields.names()])
    if (point := point_of(hit)) is not None:
        feature.setGeometry(QgsGeometry.fromPointXY(point))
    return feature
