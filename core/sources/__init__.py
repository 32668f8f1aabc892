"""Imagery as people have it, to captures."""
