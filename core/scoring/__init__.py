"""How well found text agrees with labels: `labels.load_labels` reads them, and `summary.score` scores."""
