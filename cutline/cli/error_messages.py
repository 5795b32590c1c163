"""An error in the command line's own terms."""

import shlex

from cutline import metrics as m
from cutline.cells.questions import Question
from cutline.words import exact

from .options import OPTIONS_BY_NAME, flag_of


def message_with_flags(error: m.InputError) -> str:
    """An error's message, with the options that can mend it. For a question, a line follows for each answer."""
    message = error.message
    if error.settings:
        message += f" Use {' or '.join(map(_usage, error.settings))}."
    lines = [message]
    if isinstance(error, Question):
        for answer in error.answers:
            typed = " ".join(_as_typed(name, value) for name, value in answer.settings.items())
            lines.append(f"{answer.words}: {typed}")
    return "\n  ".join(lines)


def _usage(name: str) -> str:
    """An option's flag and what stands for its value, as in "--time COL"."""
    metavar = OPTIONS_BY_NAME[name].metavar
    return f"{flag_of(name)} {metavar}" if metavar else flag_of(name)


def _as_typed(name: str, value: object) -> str:
    """What to type to give an option this value."""
    flag = flag_of(name)
    if value is True:
        return flag
    if value is False or value is None:
        return f"(without {flag})"
    if isinstance(value, tuple) and OPTIONS_BY_NAME[name].multiple:
        texts = list(map(str, value))
    elif isinstance(value, tuple):
        texts = [",".join(value)]
    elif isinstance(value, float):
        texts = [exact(value)]
    else:
        texts = [str(value)]
    return " ".join(f"{flag} {shlex.quote(text)}" for text in texts)
