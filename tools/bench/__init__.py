"""Benchmarks. Each module here has a `main()` that prints Markdown: `python -m tools.bench --help`."""
