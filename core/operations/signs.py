"""Placing signs, and working with them."""

from ..progress import OnProgress
from ..survey.file import Survey


def update_signs(survey: Survey, progress: OnProgress | None = None) -> None:
    """Place the signs around every capture that has changed."""
