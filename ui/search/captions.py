"""The line of small print under a hit."""

from __future__ import annotations

from pathlib import PurePath
from typing import Any

from ..appearance import tr


def hit_caption(hit: dict[str, Any]) -> str:
    if hit["longitude"] is None:
        where = tr("no position")
    elif hit.get("error_m") is not None:
        where = tr("±{:.1f} m").format(hit["error_m"])
    else:
        where = tr("seen from here")
    near = hit.get("near") and tr("near {}").format(hit["near"])
    images = len({each["capture_id"] for each in hit["sightings"]})
    seen = tr("{} images").format(images) if images > 1 else PurePath(hit["image"]).name
    return _joined(near, where, seen)


def sighting_caption(sighting: dict[str, Any]) -> str:
    return _joined(PurePath(sighting["image"]).name, (sighting["taken_at"] or "")[:10])


def _joined(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))
