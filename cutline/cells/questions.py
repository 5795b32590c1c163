"""What only the user can know about a file, and the settings that each answer makes."""

from cutline.metrics import InputError
from cutline.tables.table import Table

_SETTINGS_ABOUT_ROWS = {"unverified", "no_follow_up", "one_test", "id_part", "at_baseline"}


class Answer:
    """One way to answer a question: its words, and the settings that it makes.

    The settings are fields of `Score` or `Selection`, which are also keywords of `cutline.load`.
    """

    def __init__(self, words: str, **settings: object) -> None:
        self.words = words
        self.settings = settings


class Question(InputError):
    """An error that the user settles by picking one of its `answers`, or by giving one of its `settings` a value.

    `table` is the table that raised it, which may be a validation file's. `column` names a second test that raised it.
    """

    column: str = ""

    def __init__(
        self, message: str, *answers: Answer, settings: tuple[str, ...] = (), table: Table | None = None
    ) -> None:
        super().__init__(message, *settings)
        self.answers = answers
        self.table = table

    @property
    def is_about_rows(self) -> bool:
        """Whether it asks what the rows are, so that taking another column as the score would only hide it."""
        return any(answer.settings.keys() & _SETTINGS_ABOUT_ROWS for answer in self.answers)

    def __str__(self) -> str:
        """The message, and then a line for each answer with the keywords that give it."""
        lines = [self.message]
        for answer in self.answers:
            keywords = ", ".join(f"{name}={value!r}" for name, value in answer.settings.items())
            lines.append(f"{answer.words}: {keywords}")
        return "\n  ".join(lines)
