"""Making and editing a character, its actions and its experience."""
