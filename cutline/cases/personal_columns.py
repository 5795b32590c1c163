"""The signs that a column holds something personal, and no result: its name, or the look of its numbers."""

import re

import numpy as np

from cutline import metrics as m
from cutline.tables.cell_text import PATIENT_HEADING

FEWEST_PATIENTS = 5  # who must share a value before a report names it
_FEWEST_RECORD_NUMBERS = 10
_LEAST_RECORD_NUMBER = 10_000
_PERSONAL = re.compile(
    r"(patient|pat|pt|subject|participant|person)?"
    r"((sur|fore|first|last|middle|given|family|maiden|full|f|l|nach|vor|achter|voor)?(names?|naam)|name(first|last)"
    r"|initials|dob|dateofbirth|birthdate|ssn|e?mail|(tele)?phone(number)?|address|postcode"
    r"|nom|pr[eé]nom|nombre|apellidos?|nome|cognome)|(record|study|case)?id"
)


def letters_in(column: str) -> str:
    """A column's name in lower case, with nothing but its letters."""
    return re.sub(r"[\W\d_]", "", column.casefold())


def sounds_personal(column: str) -> bool:
    """Whether a column is named like a patient's number, name or address."""
    return bool(PATIENT_HEADING.search(column.casefold()) or _PERSONAL.fullmatch(letters_in(column)))


def are_record_numbers(scores: m.Floats) -> bool:
    """Whether some distinct scores are serial numbers that all have one length, as a measurement's values do not."""
    numbers = np.abs(scores)
    if len(numbers) < _FEWEST_RECORD_NUMBERS or numbers.min() < _LEAST_RECORD_NUMBER or (numbers % 1).any():
        return False
    have_one_length = len(f"{numbers.min():.0f}") == len(f"{numbers.max():.0f}")
    most_are_unrounded = bool(2 * np.count_nonzero(numbers % 10) > len(numbers))
    return have_one_length and most_are_unrounded
