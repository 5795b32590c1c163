"""A column's heading that stands under a wider one."""

from typing import Self


class Under(str):
    """A heading whose `own` words stand under others, which on paper span all the columns that they are `over`."""

    over: str
    own: str

    def __new__(cls, over: str, own: str) -> Self:
        heading = super().__new__(cls, f"{over}: {own}")
        heading.over = over
        heading.own = own
        return heading
