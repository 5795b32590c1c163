"""The one error that a user is meant to read."""


class InputError(ValueError):
    """Input that cannot be used. `message` names the cause and the remedy; `option` is for the command line."""

    def __init__(self, message: str, option: str = "") -> None:
        super().__init__(f"{message} {option}".strip())
        self.message = message
