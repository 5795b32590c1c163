"""`--export-rule`, for the commands that have it."""

from collections.abc import Iterable, Sequence

import click

from cutline.document.blocks import Note, Section
from cutline.handover.rule_export import portable_rule, rule_file, writer_for
from cutline.handover.rule_words import cautions_of
from cutline.study import Study
from cutline.words import all_of

export_rule_option = click.option(
    "--export-rule",
    multiple=True,
    metavar="OUT.sql",
    callback=lambda _context, _option, paths: _with_known_endings(paths),
    help="Write the rule as a query; or as a calculator, OUT.xlsx; or as OUT.json. May be repeated.",
)


def _with_known_endings(paths: Sequence[str]) -> Sequence[str]:
    for path in paths:
        writer_for(path)  # refuses any other before the data are read
    return paths


def exported_files(study: Study, paths: Sequence[str]) -> dict[str, Iterable[bytes]]:
    """The content of each file that the rule is to be written to."""
    return {path: [rule_file(study, path)] for path in paths}


def exported_sections(study: Study, paths: Sequence[str]) -> list[Section]:
    """A section that says which rule was written where; none if no file was asked for."""
    if not paths:
        return []
    portable = study.development.result_of(portable_rule)
    notes = [Note(f"Written to {all_of(paths)}. {portable.text}")]
    notes += [Note(caution, "caution") for caution in cautions_of(portable)]
    return [Section("The rule, handed over", "", notes)]
