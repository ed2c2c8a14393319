"""The ways in which a request is turned down. Each message is written for the person asking."""


class Refusal(Exception):
    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class BadInput(Refusal):
    """Wrong whatever the state of the game."""


class NotAllowed(Refusal):
    """Seen, but not this person's to do."""


class NotFound(Refusal):
    """Absent, or not this person's to see. The two must read the same."""


class NotNow(Refusal):
    """The state of the game forbids it."""
