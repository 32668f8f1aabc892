"""The survey: one GeoPackage of captures, words and signs. docs/format.md describes it for users."""
