"""Trains the scout: `python -m tools.scout.train`. docs/scout.md is the model card."""
