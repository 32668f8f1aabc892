"""The tables of signs, and of what people decided about them."""

SIGN_COLUMNS = """
    text TEXT
    sightings INTEGER        -- how many captures saw it
    error_m REAL             -- a 95% radius; NULL if the sign is unplaced
    first_seen DATETIME
    last_seen DATETIME
    review TEXT              -- NULL, accepted, corrected or rejected
    placed_by TEXT           -- rays, wall or hand; NULL if it is unplaced, and lies at its best capture
    height_m REAL
    facing REAL
    azimuth REAL             -- from its best capture
    longitude REAL
    latitude REAL
    capture_id INTEGER       -- its best capture
    line_id INTEGER          -- and line
    crop BLOB                -- a copy of that line's JPEG, so that a map tip needs no other table
"""

OTHER_SIGN_TABLES = """
    CREATE INDEX signs_by_review ON signs (review) WHERE review NOT NULL;
    CREATE INDEX signs_by_capture ON signs (capture_id);

    CREATE TABLE reviews (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        is_rejected BOOLEAN NOT NULL,
        is_corrected BOOLEAN NOT NULL,
        text TEXT NOT NULL,
        longitude REAL,          -- if the sign was moved
        latitude REAL,
        sign_id INTEGER UNIQUE   -- derived from the anchors
    );
    -- Where the words of the reviewed sign were, in the frame of each camera that saw them.
    CREATE TABLE anchors (
        review_id INTEGER NOT NULL,
        capture_id INTEGER NOT NULL,
        yaw REAL NOT NULL,
        pitch REAL NOT NULL,
        width REAL NOT NULL,
        height REAL NOT NULL
    );
    CREATE INDEX anchors_by_review ON anchors (review_id);
    CREATE INDEX anchors_by_capture ON anchors (capture_id);

    CREATE TABLE placing (setting TEXT PRIMARY KEY, value REAL NOT NULL);
    CREATE TABLE placing_walls (west REAL, south REAL, east REAL, north REAL, outline BLOB NOT NULL);
    CREATE INDEX walls_by_place ON placing_walls (south, north, west, east);
"""
