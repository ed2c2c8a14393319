"""What the sheets of all systems have in common."""
