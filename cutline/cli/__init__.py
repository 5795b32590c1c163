"""The `cutline` command."""

import gc
import io
import json
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import click

from cutline import metrics as m
from cutline.analyses import catalogue
from cutline.analyses.choose.goal_views import goal_view
from cutline.analyses.compare import comparison_views
from cutline.analyses.data.row_accounts import rows_view
from cutline.document.blocks import Note, Section
from cutline.files.file_formats import DataFile
from cutline.report import called_rows, json_results, report_formats
from cutline.report import html_report as reporting
from cutline.report.section_text import as_text, printable
from cutline.study import Study, saved
from cutline.version import VERSION

from . import output_files
from .error_messages import with_options
from .figures_command import figures
from .options import Options, study_options
from .screen_command import screen
from .size_command import size
from .study_from_options import open_study

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of tables.")
with_intervals = click.option("--intervals", is_flag=True, help="Bootstrap the intervals that have no formula.")
with_stability = click.option("--stability", is_flag=True, help="Choose again in each bootstrap resample.")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120})
@click.version_option(VERSION, prog_name="Cutline")
def commands() -> None:
    """Explore, choose and check a cutoff or an equivocal band.

    With no command, `cutline [FILE --outcome COL --score COL]` starts the dashboard.
    """


commands.add_command(screen)


commands.add_command(size)
commands.add_command(figures)


@commands.command()
@click.argument("file", required=False)
@study_options
@click.option("--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next free one]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--share", multiple=True, metavar="HOST[:PORT]", help="Let others connect, under this name. May be repeated."
)
@click.option("--listen", metavar="ADDRESS", help="With --share, the address to listen on.  [default: all]")
@click.option("--path-prefix", default="", metavar="PATH", help="Serve under this path, behind a proxy.")
def dashboard(file: str | None, **options: Any) -> None:
    """Start the dashboard, on FILE if one is given."""
    from cutline.dashboard.server import bind_address, launch

    named = options["outcome"] or options["score"] or options["analysis"]
    if named and not file:
        raise m.InputError("Give the data file too: cutline FILE --outcome COL --score COL.")
    if options["listen"] and not options["share"]:
        raise m.InputError("--listen needs --share HOST, which names the host that others may use.")
    address = bind_address.address(options["port"], options["share"], options["listen"], options["path_prefix"])
    opened = DataFile.open(file, options["catalog"]) if file else None
    study = open_study(opened, options) if opened and named else None
    if study:
        study.cases_of(study.score.column)
    launch.serve(address, opened, study, browser=not options["no_browser"])


@commands.command()
@click.argument("file")
@study_options
@with_intervals
@with_stability
@click.option("--sweep", is_flag=True, help="Kuhn's experiment: widen a band around the rule's middle.")
@click.option("--further", is_flag=True, help="The cost curve and the concentrated ROC.")
@click.option("--calls", metavar="OUT.csv", help="Write every row with its call.")
@click.option("--save", metavar="OUT.json", help="Save the analysis.")
@as_json
def evaluate(file: str, **options: Any) -> None:
    """Print the numbers for one score and rule."""
    if len(options["score"]) > 1:
        raise m.InputError("evaluate takes one --score. For several, use cutline compare.")
    calls, save = options["calls"], options["save"]
    output_files.check([calls, save], _sources(file, options))
    output_files.check([calls], [options["analysis"]])
    study = _study(file, options)
    if save:
        output_files.check_saving(save, study.analysis)
    printed = _evaluation(study, options)
    files: dict[str, Iterable[bytes]] = {calls: called_rows.calls_in_parts(study)} if calls else {}
    output_files.write(files | ({save: [saved.dump(study.analysis)]} if save else {}))
    output_files.show(printed)


def _evaluation(study: Study, options: Options) -> str:
    parts = (*json_results.EVALUATED, *(part for part in ("stability", "sweep", "further") if options[part]))
    if options["as_json"]:
        return _json(json_results.evaluate(study, options["intervals"], parts))
    return _text(catalogue.sections(study, "evaluate", parts))


@commands.command()
@click.argument("file")
@study_options
@with_intervals
@click.option("--same-sensitivity", type=float, metavar="T", help="Count false alarms at this one.  [default: 0.8]")
@click.option("--max-fpr", type=float, metavar="F", help="Where the partial AUC ends.  [default: 0.2]")
@as_json
def compare(file: str, **options: Any) -> None:
    """Compare two to six scores on the same cases."""
    if unused := [
        name for name in ("validate", "validate_where", "group", "fold", "prevalence", "then") if options[name]
    ]:
        raise m.InputError(f"--{unused[0].replace('_', '-')} is for one score. Use it with cutline evaluate.")
    study = _study(
        file, options | {"choose": None} if not any(options[name] for name in ("cutoff", "band", "tier")) else options
    )
    study = study.with_paired_goal(options["choose"]) if options["choose"] else study
    study = study.changed(
        **{name: options[name] for name in ("same_sensitivity", "max_fpr") if options[name] is not None}
    )
    if options["as_json"]:
        output_files.show(_json(json_results.compare(study, options["intervals"])))
    else:
        comparison_views.areas_view.of(study)  # scores that cannot be compared are bad input
        output_files.show(_text(catalogue.sections(study, "compare", catalogue.PARTS)))


@commands.command()
@click.argument("file")
@study_options
@with_intervals
@with_stability
@click.option("--ranking", is_flag=True, help="Include the ranking of every usable column.")
@click.option("--title", help="The report's title.")
@click.option("--no-live-data", is_flag=True, help="Tables only, with no case's score: no live view or figures.")
@click.option("--output", required=True, metavar="OUT.html", help="Where to write it; or OUT.docx, or OUT.xlsx.")
@as_json
def report(file: str, **options: Any) -> None:
    """Write a report: an HTML file in which the rule still drags, a Word file or a workbook."""
    output, live = options["output"], not options["no_live_data"]
    output_files.check([output], [*_sources(file, options), options["analysis"]])
    form, study = report_formats.form_of(output), _study(file, options)
    asked = [part for part in ("intervals", "stability", "ranking") if options[part]]
    parts = dict.fromkeys([*reporting.asked(study), *asked])
    study = study.changed(parts=tuple(parts), title=options["title"] or study.analysis.title)
    written, omitted = report_formats.WRITERS[form](study, live), reporting.omissions(study)
    goal = [goal_view(study)] if options["choose"] and not study.rule.columns else []
    if options["as_json"]:
        warned = json_results.cautions(reporting.sections(reporting.as_reported(study)))
        printed = _json({"output": output, "cautions": [*json_results.cautions(goal), *warned, *omitted]})
    else:
        notes = [Note(f"Written to {output}."), Note(reporting.contents(live, form))]
        notes += [Note(text, "caution") for text in omitted]
        printed = _text([rows_view(study), *goal, Section("Report", "", notes)])
    output_files.write({output: [written]})
    output_files.show(printed)


def _study(file: str, options: Options) -> Study:
    study = open_study(DataFile.open(file, options["catalog"]), options)
    return replace(study, resampled=options["intervals"])


def _sources(file: str, options: Options) -> list[str | None]:
    return [file, options["validate"], options["catalog"]]


def _text(sections: Sequence[Section]) -> str:
    return "\n\n".join(map(as_text, sections))


def _json(result: json_results.Json) -> str:
    return json.dumps(result, indent=2, allow_nan=False)


def _show_progress(share: float, task: str) -> None:
    if task and sys.stderr.isatty():
        click.echo(f"\r{task}: {share:.0%}\033[K\r", err=True, nl=False)


def main(arguments: Sequence[str] | None = None) -> None:
    """Bad input, or a lack of memory or disk, ends with one plain message and the status 2."""
    if arguments is None:
        gc.freeze()  # or each full collection, and the exit, would go through every imported module
    given = list(sys.argv[1:] if arguments is None else arguments)
    if not given or given[0] not in (*commands.commands, "-h", "--help", "--version"):
        given.insert(0, "dashboard")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a redirected Windows console cannot otherwise print ≥
    try:
        with m.listening(_show_progress):
            commands.main(given, "cutline", standalone_mode=False)
    except m.InputError as error:
        message = with_options(error)
    except click.ClickException as error:
        message = error.format_message()
    except MemoryError:
        message = "There is not enough memory for this. Close other programs, or use fewer columns or a count table."
    except OSError as error:
        message = f"Cutline cannot go on: {error.strerror or error}."
    except click.Abort:
        sys.exit(130)
    else:
        return
    click.echo(printable(message), err=True)
    sys.exit(2)
