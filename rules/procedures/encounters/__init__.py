"""What every kind of fight has: sides, an ambush, surprise, and how it ended."""
