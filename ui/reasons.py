"""A table of what was left out or doubted, and why."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from qgis.PyQt.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem


class ReasonTable(QTreeWidget):
    def __init__(self, titles: Sequence[str]) -> None:
        super().__init__(rootIsDecorated=False, alternatingRowColors=True, uniformRowHeights=True)
        self.setHeaderLabels(titles)
        self.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def fill(self, rows: Iterable[Sequence[object]]) -> None:
        self.clear()
        self.addTopLevelItems([QTreeWidgetItem([str(value) for value in row]) for row in rows])
