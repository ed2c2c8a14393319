"""Throwing dice, their odds, and the shape of a roll."""
