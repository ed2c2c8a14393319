"""The one driver of fights and calls."""
