"""How a system describes its screens."""
