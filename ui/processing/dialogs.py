"""Processing's dialogs for our algorithms, which must not outlive the plugin."""

from qgis.gui import QgsProcessingAlgorithmDialogBase
from qgis.PyQt.QtWidgets import QApplication

from .provider import PROVIDER_ID


def close_dialogs() -> None:
    """Pressing Run in one, once its provider is gone, would crash QGIS."""
    for window in QApplication.topLevelWidgets():
        algorithm = window.algorithm() if isinstance(window, QgsProcessingAlgorithmDialogBase) else None
        if algorithm and window.isVisible() and algorithm.id().startswith(f"{PROVIDER_ID}:"):
            window.close()
