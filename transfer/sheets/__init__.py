"""Characters and stat blocks, from files and pasted text."""
