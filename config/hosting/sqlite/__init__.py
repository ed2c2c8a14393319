"""Django's SQLite backend, with writers served in the order that they came."""
