"""A drawn street: the demo, and ground truth for tests and benchmarks. Start at `street.draw_street`.

Its frame is in metres: X runs along the street, Y across it to the left, and Z up from the road.
"""
