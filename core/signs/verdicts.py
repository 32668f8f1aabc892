"""Records what a person decides about one sign. It is quick: nothing is placed again, or even loaded."""

import sqlite3

from ..capture import Position
from ..errors import UsageError
from ..survey.file import Survey
from ..survey.words import note_change

HAND_ERROR = 1.0  # metres: about what a click on a map is good to


def sign_row(survey: Survey, sign: int) -> sqlite3.Row:
    row = survey.connection.execute("SELECT * FROM signs WHERE fid = ?", (sign,)).fetchone()
    if row is None:
        raise UsageError(f"{survey.path.name} has no sign {sign}.")
    return row


def record_review(
    survey: Survey, sign: int, is_rejected: bool, text: str | None, place: Position | None
) -> None:
    """An earlier correction or move stays, unless this one replaces it."""
    execute, shown = survey.connection.execute, sign_row(survey, sign)["text"]
    earlier = execute("SELECT * FROM reviews WHERE sign_id = ?", (sign,)).fetchone()
    if place is None and earlier and earlier["longitude"] is not None:
        place = Position(earlier["longitude"], earlier["latitude"])
    is_corrected = place or text not in (None, shown) or (earlier and earlier["is_corrected"])
    (review,) = execute(
        """INSERT OR REPLACE INTO reviews (id, is_rejected, is_corrected, text, longitude, latitude, sign_id)
           VALUES (?, ?, ?, ?, ?, ?, ?) RETURNING id""",
        (
            earlier and earlier["id"],
            is_rejected,
            bool(is_corrected),
            text or shown,
            place and place.longitude,
            place and place.latitude,
            sign,
        ),
    ).fetchone()
    execute(
        """INSERT INTO anchors SELECT ?1, capture_id, yaw, pitch, width, height FROM words WHERE sign_id = ?2
           EXCEPT SELECT * FROM anchors WHERE review_id = ?1""",
        (review, sign),
    )
    show_review(survey, sign)


def forget_review(survey: Survey, sign: int) -> None:
    """The sign is as the engine read it once signs are next placed."""
    execute = survey.connection.execute
    for (review,) in execute("DELETE FROM reviews WHERE sign_id = ? RETURNING id", (sign,)).fetchall():
        execute("DELETE FROM anchors WHERE review_id = ?", (review,))
    execute("UPDATE signs SET review = NULL WHERE fid = ?", (sign,))
    note_change(survey, sign_row(survey, sign)["capture_id"])
    execute("DELETE FROM signs WHERE fid = ? AND sightings = 0", (sign,))


def show_review(survey: Survey, sign: int) -> None:
    """Lay a sign's review over what was derived."""
    survey.connection.execute(
        """UPDATE signs SET text = reviews.text,
               review = CASE WHEN is_rejected THEN 'rejected'
                             WHEN is_corrected THEN 'corrected' ELSE 'accepted' END
           FROM reviews WHERE fid = ?1 AND sign_id = ?1""",
        (sign,),
    )
    survey.connection.execute(
        """UPDATE signs SET placed_by = 'hand', error_m = ?2,
               geom = point(reviews.longitude, reviews.latitude),
               longitude = reviews.longitude, latitude = reviews.latitude
           FROM reviews WHERE fid = ?1 AND sign_id = ?1 AND reviews.longitude NOT NULL""",
        (sign, HAND_ERROR),
    )
