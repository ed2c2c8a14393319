"""The rule systems, and what is built on any of them."""
