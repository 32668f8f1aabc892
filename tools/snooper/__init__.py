"""Training the `snooper` engine, and repeating its paper's experiments."""
