"""What only the user can know about a file, and the settings that each answer makes."""

from cutline.metrics import InputError
from cutline.setting import settings_of
from cutline.tables.shape import Shape
from cutline.tables.table import Table

_SETTINGS_ABOUT_ROWS = {
    "unverified",
    "no_follow_up",
    "one_test",
    "id_part",
    "at_baseline",
    "visits",
    "records_in",
    "at",
}


class Answer:
    """One way to answer a question: its words, and the settings that it makes.

    The settings are fields of `Score`, `Selection` or `Shape`, which are also keywords of `cutline.load`.
    """

    def __init__(self, words: str, **settings: object) -> None:
        self.words = words
        self.settings = settings

    @property
    def reshapes(self) -> bool:
        """Whether it gives the table another shape."""
        return not self.settings.keys().isdisjoint(settings_of(Shape))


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
            keywords = ", ".join(_as_keyword(name, value) for name, value in answer.settings.items())
            lines.append(f"{answer.words}: {keywords}")
        return "\n  ".join(lines)


def _as_keyword(name: str, value: object) -> str:
    return f"{name}={str(value)!r}" if name == "outcome" else f"{name}={value!r}"
