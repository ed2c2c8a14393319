"""The ways in which a request is turned down. Each message is written for the person asking."""


class Refusal(Exception):
    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.field = field


class BadInput(Refusal):
    """Wrong whatever the state of the game."""


class Misfit(BadInput):
    """A value that its field doesn't take."""

    def __init__(self, message: str, reason: str, field: str | None, character: str | None) -> None:
        super().__init__(message, field=field)
        self.reason = reason
        """The message without the field and the value, for a place that shows both."""
        self.character = character
        """The id of the one whom the data said it was for."""


class NotAllowed(Refusal):
    """Seen, but not this person's to do."""


class NotFound(Refusal):
    """Absent, or not this person's to see. The two must read the same."""


class NotNow(Refusal):
    """The state of the game forbids it."""
