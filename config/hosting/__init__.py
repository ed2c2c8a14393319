"""Running the server: its install, its databases, its backups and its log."""
