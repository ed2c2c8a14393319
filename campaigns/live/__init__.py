"""Telling open pages and programs what has just happened."""
