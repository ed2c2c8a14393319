"""Tenfold's own spells, and spells and harm outside a fight."""
