"""Play that takes several moves: fights and calls."""
