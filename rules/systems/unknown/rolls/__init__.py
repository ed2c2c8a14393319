"""One roll: its dice, its verdict and its odds."""
