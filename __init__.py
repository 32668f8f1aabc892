"""Street Text makes the words in street imagery searchable on a map."""
