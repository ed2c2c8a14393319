"""Typing a roll: from `dex + melee 7` or `5d10>6f1` to what a system rolls."""
