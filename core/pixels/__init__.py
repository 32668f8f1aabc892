"""Captures to pixels: decoding, and sampling what was decoded along any rays."""
