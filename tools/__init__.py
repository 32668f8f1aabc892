"""Training, benchmarks and packaging. Not shipped. Run each from the root: `python -m tools.NAME`."""
