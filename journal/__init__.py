"""The campaign's journal: its pages, and what links to them."""
