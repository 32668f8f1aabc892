"""Checks a register of businesses or addresses against a survey's signs."""

from pathlib import Path

import shapely

from ..errors import UsageError
from ..survey.file import Survey
from .coverage import Coverage, FlatMap
from .inventory import Row, list_signs
from .layers import read_layer
from .names import agreement, is_name
from .pairing import one_to_one, pairs_within

STATUSES = ("confirmed", "different name", "not seen", "never photographed", "not in register")
# Another name is taken for an entry's only if it is this close, or it would be the neighbour's.
SAME_FRONT_METRES = 6.0
_OF_SIGN = ("sign_id", "text", "placed_by", "last_seen", "link")


def check_register(survey: Survey, path: Path, field: str, distance: float) -> tuple[list[str], list[Row]]:
    """The columns and rows of the result: each entry with its own attributes, then the signs left over."""
    in_degrees, entries = read_layer(path)
    if entries and field not in entries[0]:
        raise UsageError(f"{path.name} has no field '{field}'. It has: {', '.join(entries[0])}.")
    names = [_name(entry[field]) for entry in entries]
    flat, signs = FlatMap(survey), list(list_signs(survey))
    shapes = flat.shapes(in_degrees)
    near = pairs_within(shapes, flat.signs(signs), distance)

    scores = {
        pair: score for pair in near if (score := agreement(names[pair.first], signs[pair.second]["text"]))
    }
    confirmed = one_to_one(sorted(scores, key=lambda pair: -round(scores[pair], 1)))
    # A shop often has several signs, and all those that bear its name are in the register.
    explained = {pair.second for pair in scores if pair.first in confirmed}
    different = one_to_one(
        pair
        for pair in near
        if pair.distance <= SAME_FRONT_METRES
        and pair.first not in confirmed
        and pair.second not in explained
        and signs[pair.second]["error_m"] is not None
        and is_name(names[pair.first]) == is_name(signs[pair.second]["text"])
    )
    explained |= {pair.second for pair in different.values()}

    is_photographed, points = Coverage(survey, flat).sees(shapes), shapely.point_on_surface(in_degrees)
    own = ["status", "longitude", "latitude", "distance_m", *_OF_SIGN]
    renamed = {name: f"register_{name}" if name.lower() in own else name for name in (entries or [{}])[0]}
    rows = []
    for number, (entry, point) in enumerate(zip(entries, points, strict=True)):
        row = {renamed[name]: value for name, value in entry.items()}
        row |= {"longitude": point and point.x, "latitude": point and point.y}
        if pair := confirmed.get(number) or different.get(number):
            row |= {name: signs[pair.second][name] for name in _OF_SIGN}
            row["distance_m"] = signs[pair.second]["error_m"] and round(pair.distance, 1)
            row["status"] = "confirmed" if number in confirmed else "different name"
        else:
            row["status"] = "not seen" if is_photographed[number] else "never photographed"
        rows.append(row)
    rows += [
        {name: sign[name] for name in (*_OF_SIGN, "longitude", "latitude")} | {"status": "not in register"}
        for number, sign in enumerate(signs)
        if number not in explained
    ]
    return [*own, *renamed.values()], rows


def _name(value: object) -> str:
    """A column of whole numbers is read as floats if it has a gap."""
    return "" if value is None else str(value).removesuffix(".0")
