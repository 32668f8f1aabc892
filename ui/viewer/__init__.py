"""The viewer: the core renders each frame, and this shows it."""
