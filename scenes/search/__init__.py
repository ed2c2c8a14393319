"""Searching a campaign: reading what was typed, the databases' indexes, and the results."""
