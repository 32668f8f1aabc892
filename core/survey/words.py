"""Storing what was read in a capture, and what follows from it."""

import json
from collections import Counter
from typing import TYPE_CHECKING, Any

import numpy as np

from ..camera import Camera, Floats, Pose, angle_between, angles_of, rays_at
from ..folding import fold
from .file import Survey
from .points import point
from .rows import capture_row, lens_text, pose_of

if TYPE_CHECKING:
    from ..reading.reading import Reading

# Long enough for any phrase that people type, and short enough to keep a page of text linear.
LONGEST_FOLLOWING = 40


def store_reading(survey: Survey, capture_id: int, reading: "Reading") -> None:
    """Replace the capture's words."""
    execute, camera, lines = survey.connection.execute, reading.camera, reading.lines
    words = [word for line in lines for word in line.words]
    summary = " ".join(line.text for line in lines), len(words)
    capture = execute(
        """UPDATE captures SET status = 'done', error = NULL, engine = ?, words = ?, word_count = ?,
           lens = ?, width = ?, height = ? WHERE fid = ? RETURNING geom, heading, pitch, roll""",
        (reading.engine, *summary, lens_text(camera.lens), camera.width, camera.height, capture_id),
    ).fetchone()
    if capture is None:  # It was removed while being read.
        return
    delete_words(survey, capture_id)
    if not lines:
        return

    quads = np.array([line.quad for line in lines] + [word.quad for word in words])
    shapes = _shapes(quads, camera)
    places = [
        (json.dumps(quad), *shape)
        for quad, shape in zip(quads.round(1).tolist(), shapes.tolist(), strict=True)
    ]
    line_ids = [
        execute(
            "INSERT INTO lines VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
            (capture_id, line.text, round(line.confidence, 3), *place),
        ).lastrowid
        for line, place in zip(lines, places, strict=False)
    ]
    survey.connection.executemany(
        "INSERT INTO crops VALUES (?, ?)", zip(line_ids, reading.crops, strict=False)
    )

    keys = [
        (line_id, *key)
        for line_id, line in zip(line_ids, lines, strict=True)
        for key in _search_keys([word.text for word in line.words])
    ]
    directions = _directions(pose_of(capture), shapes[len(lines) :, :2])
    survey.connection.executemany(
        """INSERT INTO words (geom, capture_id, text, confidence, line_id, term, following,
                              azimuth, elevation, quad, yaw, pitch, width, height)
           VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            (
                capture["geom"],
                capture_id,
                word.text,
                round(float(word.confidence), 3),
                *key,
                *direction,
                *place,
            )
            for word, key, direction, place in zip(words, keys, directions, places[len(lines) :], strict=True)
        ],
    )
    survey.connection.executemany(
        "INSERT INTO terms (term, count) VALUES (?1, ?2) ON CONFLICT DO UPDATE SET count = count + ?2",
        Counter(term for _, term, _ in keys if term).items(),
    )


def store_failure(survey: Survey, capture_id: int, reason: str) -> None:
    """Words from an earlier reading stay: an unplugged disk must not cost a survey its text."""
    survey.connection.execute(
        "UPDATE captures SET status = 'failed', error = ? WHERE fid = ?", (reason, capture_id)
    )


def delete_words(survey: Survey, capture_id: int) -> None:
    execute, key = survey.connection.execute, (capture_id,)
    note_change(survey, capture_id)
    terms = execute("DELETE FROM words WHERE capture_id = ? RETURNING term", key).fetchall()
    if not terms:
        return
    survey.connection.executemany("UPDATE terms SET count = count - 1 WHERE term = ?", terms)
    survey.connection.executemany("DELETE FROM terms WHERE term = ? AND count = 0", terms)
    execute("DELETE FROM crops WHERE line_id IN (SELECT id FROM lines WHERE capture_id = ?)", key)
    execute("DELETE FROM lines WHERE capture_id = ?", key)


def derive_directions(survey: Survey, capture_id: int) -> None:
    """Work out again all that follows from a capture's position, pose and correction."""
    execute, capture = survey.connection.execute, capture_row(survey, capture_id)
    heading = capture["recorded_heading"]
    if heading is not None:
        heading = (
            (-heading if capture["heading_mirrored"] else heading) + (capture["heading_offset"] or 0)
        ) % 360
    geom = point(capture["longitude"], capture["latitude"])
    execute("UPDATE captures SET geom = ?, heading = ? WHERE fid = ?", (geom, heading, capture_id))
    words = execute("SELECT fid, yaw, pitch FROM words WHERE capture_id = ?", (capture_id,)).fetchall()
    if words:
        directions = _directions(Pose(heading, capture["pitch"], capture["roll"]), np.array(words)[:, 1:])
        survey.connection.executemany(
            "UPDATE words SET geom = ?, azimuth = ?, elevation = ? WHERE fid = ?",
            [(geom, *direction, word["fid"]) for direction, word in zip(directions, words, strict=True)],
        )


def note_change(survey: Survey, capture_id: int) -> None:
    """Have the signs around this capture placed again."""
    survey.connection.execute(
        """INSERT INTO changes
           SELECT fid, longitude, latitude FROM captures WHERE fid = ? AND word_count NOT NULL""",
        (capture_id,),
    )


def _shapes(quads: Floats, camera: Camera) -> Floats:
    """The yaw, pitch, angular width and angular height of each quad."""
    corners = camera.rays(quads)
    top, right, bottom, left = angle_between(corners, np.roll(corners, -1, axis=1)).T
    return np.column_stack([*angles_of(corners.mean(axis=1)), (top + bottom) / 2, (left + right) / 2]).round(
        3
    )


def _directions(pose: Pose, in_camera: Floats) -> list[tuple[Any, float]]:
    """The azimuth and elevation of each yaw and pitch."""
    azimuths, elevations = angles_of(rays_at(*in_camera.T) @ pose.rotation().T)
    known = (azimuths.round(3) % 360).tolist() if pose.heading is not None else [None] * len(azimuths)
    return list(zip(known, elevations.round(3).tolist(), strict=True))


def _search_keys(texts: list[str]) -> list[tuple[str, str | None]]:
    terms = [fold(text) for text in texts]
    return [
        (term, "".join(terms[after : after + LONGEST_FOLLOWING])[:LONGEST_FOLLOWING] or None)
        for after, term in enumerate(terms, 1)
    ]
