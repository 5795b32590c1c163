"""What only the user can know about a file, and the settings that each answer makes."""

from cutline.metrics import InputError
from cutline.tables.table import Table

_ABOUT_ROWS = {"unverified", "no_follow_up", "one_test", "id_part", "at_baseline"}


class Answer:
    """`settings` are fields of `Score` or `Selection`, which are also keywords of `cutline.load`."""

    def __init__(self, words: str, **settings: object) -> None:
        self.words, self.settings = words, settings


class Question(InputError):
    """`table` is the one that raised it, which may be a validation file's. `column` names a second test that did."""

    table: Table | None = None
    column: str = ""

    def __init__(self, message: str, *answers: Answer) -> None:
        super().__init__(message)
        self.answers = answers

    @property
    def is_about_rows(self) -> bool:
        """Whether it asks what the rows are, so that taking another column as the score would only hide it."""
        return any(answer.settings.keys() & _ABOUT_ROWS for answer in self.answers)

    def __str__(self) -> str:
        keywords = (", ".join(f"{name}={value!r}" for name, value in each.settings.items()) for each in self.answers)
        return "\n  ".join([self.message, *map("{0.words}: {1}".format, self.answers, keywords)])
