"""A match, as users are given it."""

import json
import sqlite3
from dataclasses import dataclass

from ..survey.file import Survey
from ..survey.rows import image_of
from .likeness import text_likeness
from .matches import Match
from .query import Phrase
from .stored import SIGN_AS_A_WORD

MOST_SIGHTINGS = 20
_SIGHTINGS = """
    SELECT w.fid, w.capture_id, w.line_id, w.azimuth, l.text,
           c.longitude, c.latitude, c.path, c.service, c.taken_at
    FROM {words} w CROSS JOIN captures c ON c.fid = w.capture_id CROSS JOIN lines l ON l.id = w.line_id
"""
_OF_A_WORD = _SIGHTINGS.format(words="words") + "WHERE w.fid = ?"
_OTHERS_OF_A_SIGN = _SIGHTINGS.format(
    words="""(SELECT fid, capture_id, line_id, azimuth FROM words
              WHERE sign_id = ? AND capture_id != ? GROUP BY capture_id LIMIT ?)"""
)


@dataclass(frozen=True)
class Sighting:
    """A line of text in one capture, with the camera's position and the azimuth from there."""

    text: str
    image: str
    longitude: float | None
    latitude: float | None
    azimuth: float | None
    taken_at: str | None
    capture_id: int
    # None if a reviewed sign was not read there again.
    line_id: int | None
    word_id: int | None


@dataclass(frozen=True)
class Hit:
    """A sign, or a line that is part of none. It is at the sign if that is placed, and else at the camera."""

    text: str
    score: float
    longitude: float | None
    latitude: float | None
    image: str
    confidence: float
    azimuth: float | None
    taken_at: str | None
    sign_id: int | None
    # The sign's 95% radius; None if the hit is at the camera.
    error_m: float | None
    review: str | None
    # The one that matched comes first.
    sightings: list[Sighting]
    # For a "near" query: what it is near, and how near.
    near: str | None = None
    near_m: float | None = None

    def __str__(self) -> str:
        place = "no position" if self.longitude is None else f"{self.latitude:.6f}, {self.longitude:.6f}"
        near = f" (near {self.near})" if self.near else ""
        return f"{self.score:.2f}\t{self.text}{near}\t{place}\t{self.image}"


def hit_of(match: Match, phrase: Phrase, survey: Survey) -> Hit:
    word, execute = match.word, survey.connection.execute
    sightings = [sighting_of(word["fid"], survey) if word["fid"] else _lost_sighting(word["sign_id"], survey)]
    text = word["line"]
    if voted := word["sign_text"]:
        # The voted spelling is the better one, unless it has lost what was asked for.
        if voted != text and (word["review"] == "corrected" or text_likeness(phrase, voted)):
            text = voted
        others = execute(_OTHERS_OF_A_SIGN, (word["sign_id"], word["capture_id"], MOST_SIGHTINGS - 1))
        sightings += [_sighting(row, survey) for row in others]
    best = sightings[0]
    return Hit(
        text=text,
        score=round(match.score, 3),
        longitude=word["longitude"],
        latitude=word["latitude"],
        image=best.image,
        confidence=word["confidence"],
        azimuth=best.azimuth,
        taken_at=best.taken_at,
        sign_id=word["sign_id"],
        error_m=word["error_m"],
        review=word["review"],
        sightings=sightings,
    )


def hit_of_sign(survey: Survey, sign_id: int, step: int, among: list[int] | None) -> Hit | None:
    is_among = "(:among IS NULL OR w.sign_id IN (SELECT value FROM json_each(:among)))"
    which = {
        0: "w.sign_id = :sign",
        1: f"w.sign_id > :sign AND {is_among} AND s.review IS NULL ORDER BY w.sign_id",
        -1: f"w.sign_id < :sign AND {is_among} ORDER BY w.sign_id DESC",
    }[step]
    values = {"sign": sign_id, "among": None if among is None else json.dumps(among)}
    word = survey.connection.execute(f"{SIGN_AS_A_WORD} WHERE {which} LIMIT 1", values).fetchone()
    return word and hit_of(Match(1.0, word), Phrase(), survey)


def sighting_of(word_id: int, survey: Survey) -> Sighting:
    return _sighting(survey.connection.execute(_OF_A_WORD, (word_id,)).fetchone(), survey)


def _lost_sighting(sign_id: int, survey: Survey) -> Sighting:
    query = """SELECT NULL, c.fid, NULL, s.azimuth, s.text,
                      c.longitude, c.latitude, c.path, c.service, c.taken_at
               FROM signs s CROSS JOIN captures c ON c.fid = s.capture_id WHERE s.fid = ?"""
    return _sighting(survey.connection.execute(query, (sign_id,)).fetchone(), survey)


def _sighting(row: sqlite3.Row, survey: Survey) -> Sighting:
    word_id, capture_id, line_id, azimuth, text, longitude, latitude, *_, taken_at = row
    return Sighting(
        text, image_of(row, survey), longitude, latitude, azimuth, taken_at, capture_id, line_id, word_id
    )
