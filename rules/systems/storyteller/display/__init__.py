"""The values that its sheet, odds page and reference are drawn from."""
