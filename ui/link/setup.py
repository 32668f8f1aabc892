"""First use: the environment, then the models, then a look at what can run."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from ..appearance import tr
from .core import Core
from .process import CoreError, OnStep, Values


@dataclass(frozen=True)
class Shortfall:
    """What is still missing after a set-up that otherwise worked."""

    models: str | None
    tesseract: str | None

    def __str__(self) -> str:
        if self.models and self.tesseract:
            return (
                tr("No text can be read until there is Tesseract or PP-OCR.")
                + f"\n\n{self.tesseract}\n\n{self.models}"
            )
        if self.models:
            return (
                tr("Street Text is ready, and reads with its built-in engine. PP-OCR would read more.")
                + f"\n\n{self.models}"
            )
        if self.tesseract:
            return (
                tr("Street Text is ready, and reads with PP-OCR. Its other engines need Tesseract.")
                + f"\n\n{self.tesseract}"
            )
        return tr("Street Text is ready.")


def set_up(core: Core, reading: Values, on_step: OnStep, is_cancelled: Callable[[], bool]) -> Shortfall:
    """Does only what is missing, so it is also how one tries again. Not for the main thread."""
    core.restart(wait_for_it=True)
    try:
        core.environment.install(on_step, is_cancelled)
    except OSError as error:
        raise CoreError(
            tr("Set-up can't write to {}: {}.").format(core.environment.home, error.strerror)
        ) from error

    on_step(tr("Checking the engines"), 0.8)
    values = {name: reading.get(name) for name in ("language", "models")}
    needs = {
        each["name"]: each["needs"] for each in core.run("engines", values, on_step, is_cancelled)["result"]
    }
    if needs["ppocr"] and not values["models"]:
        try:
            reply = core.run("fetch-models", {"language": values["language"]}, on_step, is_cancelled)
            needs["ppocr"] = reply["result"]["needs"]
        except CoreError as error:
            needs["ppocr"] = str(error)
    return Shortfall(needs["ppocr"], needs["builtin"])
