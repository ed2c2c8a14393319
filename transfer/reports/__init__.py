"""Scenes, the log and rolls, for reading elsewhere."""
