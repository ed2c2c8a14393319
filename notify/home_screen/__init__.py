"""Installing to a phone's home screen."""
