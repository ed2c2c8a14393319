"""A conflict without initiative: rounds in which anyone may go next, and a mark on who has.

A system extends `Board` with moves (`moves`, `resolve`), state (`state`) and what is shown (`tags`,
`row_offers`, `rows`, `prompts`, `offers`). One template draws the view of any of them.
"""
