"""Captures to lines of text: one pure function, and the executors that run it."""
