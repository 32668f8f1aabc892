"""From what a user types to hits: query → vocabulary → matches → hits."""
