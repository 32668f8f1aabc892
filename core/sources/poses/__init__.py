"""Pose tables, as mobile-mapping systems and spreadsheets write them."""
