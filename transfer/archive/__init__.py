"""A whole campaign as one JSON document, out and in."""
