"""Making a roll, changing it and showing it."""
