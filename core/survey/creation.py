"""Making an empty survey."""

import sqlite3
import uuid
from contextlib import closing
from pathlib import Path

import numpy as np
import pyogrio.raw

from ..output import draft_folder
from ..resources import RESOURCES
from .sign_tables import OTHER_SIGN_TABLES, SIGN_COLUMNS
from .tables import CAPTURE_COLUMNS, FORMAT_VERSION, OTHER_TABLES, WORD_COLUMNS

_POINT_LAYERS = {"captures": CAPTURE_COLUMNS, "words": WORD_COLUMNS, "signs": SIGN_COLUMNS}

# QGIS looks for a layer's style here. Registering one table as attributes also hides the unregistered ones.
_STYLE_TABLE = """
    CREATE TABLE layer_styles (
        id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL,
        f_table_catalog TEXT, f_table_schema TEXT, f_table_name TEXT, f_geometry_column TEXT,
        styleName TEXT, styleQML TEXT, styleSLD TEXT, useAsDefault BOOLEAN,
        description TEXT, owner TEXT, ui TEXT, update_time DATETIME
    );
    INSERT INTO gpkg_contents (table_name, data_type, identifier, srs_id)
    VALUES ('layer_styles', 'attributes', 'layer_styles', 0);
"""


def create_survey(path: Path) -> None:
    """Make it aside and move it into place, so that a half-made survey never has the name."""
    with draft_folder(path.parent) as folder:
        draft = folder / "survey.gpkg"
        for layer in _POINT_LAYERS:
            pyogrio.raw.write(
                draft,
                geometry=np.empty(0, dtype=object),
                field_data=[],
                fields=[],
                layer=layer,
                geometry_type="Point",
                crs="EPSG:4326",
                # QGIS 3.22 warns about version 1.4.
                dataset_options={"VERSION": "1.2"},
            )
        with closing(sqlite3.connect(draft)) as connection, connection:
            connection.execute("PRAGMA synchronous = OFF")
            _add_tables(connection)
        if not path.exists():
            draft.rename(path)


def _add_tables(connection: sqlite3.Connection) -> None:
    connection.executescript(_columns() + OTHER_TABLES + OTHER_SIGN_TABLES + _STYLE_TABLE)
    connection.execute("INSERT INTO streettext VALUES (?, ?, NULL)", (FORMAT_VERSION, uuid.uuid4().hex))
    connection.executemany(
        """INSERT INTO layer_styles (f_table_catalog, f_table_schema, f_table_name, f_geometry_column,
                                     styleName, styleQML, useAsDefault)
           VALUES ('', '', ?, 'geom', 'Street Text', ?, 1)""",
        [(style.stem, style.read_text("utf-8")) for style in sorted(RESOURCES.glob("styles/*.qml"))],
    )


def _columns() -> str:
    return "".join(
        f"ALTER TABLE {layer} ADD COLUMN {line.partition('--')[0].strip()};"
        for layer, columns in _POINT_LAYERS.items()
        for line in columns.strip().splitlines()
    )
