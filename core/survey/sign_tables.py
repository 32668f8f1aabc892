"""The tables of signs, and of what people decided about them."""

SIGN_COLUMNS = """
    text TEXT
    sightings INTEGER
    error_m REAL             -- a 95% radius; NULL if the sign is unplaced
    first_seen DATETIME
    last_seen DATETIME
    review TEXT              -- NULL, accepted, corrected or rejected
    longitude REAL
    latitude REAL
    line_id INTEGER          -- its best sighting
"""

OTHER_SIGN_TABLES = """
    CREATE INDEX signs_by_review ON signs (review) WHERE review NOT NULL;
"""
