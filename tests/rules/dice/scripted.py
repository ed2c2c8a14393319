"""Sources of dice for tests."""

import random

from rules.dice.throwing import TypedDice


def faces(text):
    return tuple(int(face) for face in text.split())


def scripted(text=""):
    """Dice that show these faces in order, and refuse to be rolled beyond them."""
    return TypedDice(faces(text))


class SeededDice:
    def __init__(self, seed):
        self.random = random.Random(seed)

    def roll(self, count, sides):
        return [self.random.randint(1, sides) for _ in range(count)]
