"""`cutline dashboard`, which is also what `cutline` does with no command."""

from typing import Any

import click

from cutline import metrics as m
from cutline.tables.size_limits import MB

from .options import STUDY_OPTIONS, open_data_file
from .study_from_options import open_study


@click.command(params=list(STUDY_OPTIONS))
@click.argument("file", required=False)
@click.option("--port", type=click.IntRange(1, 65535), help="[default: 8501, or the next free one]")
@click.option("--no-browser", is_flag=True, help="Do not open a browser.")
@click.option(
    "--share", multiple=True, metavar="HOST[:PORT]", help="Let others connect, under this name. May be repeated."
)
@click.option("--listen", metavar="ADDRESS", help="With --share, the address to listen on.  [default: all]")
@click.option("--path-prefix", default="", metavar="PATH", help="Serve under this path, behind a proxy.")
@click.option(
    "--memory",
    type=click.FloatRange(0.5, 1_000_000),
    metavar="GB",
    help="Refuse an upload that would take all visitors past this.  [default: the machine's memory, or with --share "
    "three quarters of it]",
)
def dashboard(file: str | None, **options: Any) -> None:
    """Start the dashboard, on FILE if one is given."""
    from cutline.dashboard.server import bind_address, launch

    names_columns = options["outcome"] or options["score"] or options["events_in"] or options["analysis"]
    if names_columns and not file:
        raise m.InputError("Give the data file too: cutline FILE --outcome COL --score COL.")
    if options["listen"] and not options["share"]:
        raise m.InputError("--listen needs --share HOST, which names the host that others may use.")
    address = bind_address.choose_address(options["port"], options["share"], options["listen"], options["path_prefix"])

    data_file = open_data_file(file, options) if file else None
    study = None
    if data_file and names_columns:
        study = open_study(data_file, options)
        study.cases_of(study.score.column)  # so that bad input is refused before the server starts
    memory = int(options["memory"] * 1024 * MB) if options["memory"] else None
    launch.serve(address, data_file, study, browser=not options["no_browser"], memory=memory)
