"""Storyteller: d10 pools, cancelling 1s, and fights on a ladder of ticks."""
