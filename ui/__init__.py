"""The part that runs inside QGIS. It asks the core and paints the answers."""
