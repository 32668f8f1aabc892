"""Words to signs: one point for each physical piece of text, and the work that people do with them.

`placing` is the algorithm, on arrays: sightings → tracks → marks (physical words) → boards → signs.
`update` runs it on the parts of a survey that have changed. `inventory` lists the result, for `report`,
`register` and `comparison`.
"""
