"""The one error that a user is meant to read."""


class InputError(ValueError):
    """Input that cannot be used. `message` names the cause and the remedy. `settings` are the names of those that can
    mend it, which the command line turns into its options.
    """

    def __init__(self, message: str, *settings: str) -> None:
        super().__init__(message)
        self.message, self.settings = message, settings
