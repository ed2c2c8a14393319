"""Fights on the board: opposed attacks, free defences and damage to either track."""
