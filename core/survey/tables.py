"""The tables of captures and of what was read in them."""

# Version 1 is frozen. A change to any table needs a new version, and a migration to it.
FORMAT_VERSION = 1

# GDAL makes each point layer with `fid` and `geom`. These are the other columns, one a line.
CAPTURE_COLUMNS = """
    name TEXT
    path TEXT                -- relative to the survey where possible; a service's URL
    taken_at DATETIME
    heading REAL             -- derived: recorded_heading with its correction
    heading_source TEXT
    status TEXT              -- pending, done or failed
    error TEXT
    engine TEXT
    words TEXT               -- derived: all its text
    word_count INTEGER
    note TEXT
    sequence TEXT
    author TEXT
    licence TEXT
    link TEXT
    longitude REAL
    latitude REAL
    position_source TEXT     -- image, table, track or service
    recorded_heading REAL
    heading_offset REAL      -- decided by people, as is heading_mirrored
    heading_mirrored BOOLEAN
    pitch REAL
    roll REAL
    clock TEXT               -- utc, or camera if its zone is unknown: a GeoPackage marks every time as UTC
    lens TEXT
    width INTEGER
    height INTEGER
    seconds REAL             -- into the video at `path`
    service TEXT
    service_id TEXT
    fingerprint TEXT
"""

WORD_COLUMNS = """
    capture_id INTEGER
    text TEXT
    confidence REAL
    azimuth REAL             -- derived, as is elevation, from yaw, pitch and the capture's pose
    elevation REAL
    sign_id INTEGER
    line_id INTEGER
    quad TEXT
    yaw REAL                 -- of its centre, in the camera's frame
    pitch REAL
    width REAL               -- in degrees
    height REAL
    term TEXT                -- derived for search: its folded text
    following TEXT           -- and that of the rest of its line, so that phrases ignore spaces
"""

OTHER_TABLES = """
    CREATE TABLE streettext (format_version INTEGER NOT NULL, id TEXT NOT NULL, reading TEXT);

    CREATE INDEX captures_by_path ON captures (path, seconds);
    CREATE INDEX captures_by_fingerprint ON captures (fingerprint);
    CREATE INDEX captures_by_status ON captures (status);
    CREATE INDEX corrected_captures ON captures (sequence) WHERE heading_offset NOT NULL;
    CREATE INDEX words_by_capture ON words (capture_id);
    -- It holds all that a hit's sightings need, which would otherwise cost a page of words each.
    CREATE INDEX words_by_sign ON words (sign_id, capture_id, line_id, azimuth) WHERE sign_id NOT NULL;
    CREATE INDEX words_by_term ON words (term, confidence DESC, capture_id);
    CREATE INDEX words_by_phrase ON words (term, following) WHERE following NOT NULL;

    CREATE TABLE lines (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        capture_id INTEGER NOT NULL,
        text TEXT NOT NULL,
        confidence REAL NOT NULL,
        quad TEXT NOT NULL,
        yaw REAL NOT NULL,
        pitch REAL NOT NULL,
        width REAL NOT NULL,
        height REAL NOT NULL
    );
    CREATE INDEX lines_by_capture ON lines (capture_id);
    CREATE TABLE crops (line_id INTEGER PRIMARY KEY, jpeg BLOB NOT NULL);

    -- The vocabulary. Ids only grow, so a searcher that holds it in memory can fetch just the new terms.
    CREATE TABLE terms (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        term TEXT NOT NULL UNIQUE,
        count INTEGER NOT NULL
    );

    -- Captures whose words or pose changed, or that were removed, since signs were last placed.
    -- No id is used twice, or a job would delete, as dealt with, a note that another job has just made.
    CREATE TABLE changes (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        capture_id INTEGER NOT NULL,
        longitude REAL,
        latitude REAL
    );
"""
