"""A Challenge that the GM calls for, step by step."""
