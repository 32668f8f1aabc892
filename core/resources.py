"""The files that ship beside the code."""

from pathlib import Path

RESOURCES = Path(__file__).resolve().parents[1] / "resources"
MODELS = RESOURCES / "models"
