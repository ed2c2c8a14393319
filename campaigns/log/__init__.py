"""The log: writing an event, reading it, and undoing it."""
