"""The one error that a user is meant to read."""


class InputError(ValueError):
    """Input that cannot be used, with a `message` that names the cause and the remedy.

    `settings` names the settings that can mend it. The command line turns them into its options.
    """

    def __init__(self, message: str, *settings: str) -> None:
        super().__init__(message)
        self.message = message
        self.settings = settings
