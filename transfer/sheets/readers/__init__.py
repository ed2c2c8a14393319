"""Each kind of file, as values with their names and places. `drafts` makes sheets of them."""
