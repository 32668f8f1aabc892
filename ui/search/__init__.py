"""The search dock, and the same search in QGIS's locator bar."""
