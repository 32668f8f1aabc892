"""What the benchmarks share: running a reader in a process of its own, metering it, and printing tables."""
