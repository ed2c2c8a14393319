"""Talk at the table: messages, whispers, and the commands of the talk box."""
