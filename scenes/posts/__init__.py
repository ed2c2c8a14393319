"""Writing, revising and reading a scene's posts."""
