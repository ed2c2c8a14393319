"""A conflict: Challenges against opponents, on the board."""
