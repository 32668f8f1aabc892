"""Pixels to words. An engine pairs a detector with a reader; `engines` lists them."""
