"""Writing a study's rule to a file, and reading one back."""

from os import PathLike
from pathlib import Path

from cutline import metrics as m
from cutline.handover.portable_rule import PortableRule
from cutline.handover.rule_export import rule_file
from cutline.handover.rule_json import rule_from_json
from cutline.study import Study


def export_rule(study: Study, path: str | PathLike[str]) -> None:
    """Write the decision, or else the current rule, to a file whose name ends in .sql, .xlsx or .json."""
    if not isinstance(study, Study):
        raise m.InputError("Give a study, as cutline.load makes one, and then the file's name.")
    Path(path).write_bytes(rule_file(study, str(path)))


def load_rule(source: str | PathLike[str] | bytes) -> PortableRule:
    """The rule in an exported JSON file, or in its bytes. Its `apply` calls the rows of a data frame."""
    if isinstance(source, bytes):
        return rule_from_json(source)
    try:
        return rule_from_json(Path(source).read_bytes())
    except OSError as error:
        raise m.InputError(f"Cannot read {source}: {error.strerror}.") from None
