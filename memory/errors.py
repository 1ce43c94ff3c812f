"""Defines the errors whose message is for the caller. Every door shows them as they are."""


class BackstoryError(Exception):
    pass


class NotFound(BackstoryError):
    pass


class Forbidden(BackstoryError):
    pass


class Conflict(BackstoryError):
    """The request is well formed, but the thing is not in a state to take it."""


class Invalid(BackstoryError):
    def __init__(self, message: str, *field: str | int) -> None:
        super().__init__(message)
        self.field = field


class Unavailable(BackstoryError):
    """A model or an outside service cannot answer now."""

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class TooMany(Unavailable):
    """The caller is past a limit of its own, and may try again later."""
