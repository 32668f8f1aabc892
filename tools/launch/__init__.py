"""`make run`: QGIS in a profile of its own, with images read and searchable. Runs on QGIS's own Python."""
