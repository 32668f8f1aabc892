"""Our own text finder: one tiny network glances over everything, and a larger one studies what it noticed."""
