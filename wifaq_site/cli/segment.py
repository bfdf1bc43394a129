from typing import TYPE_CHECKING

import click

from wifaq_site.cli.output import json_option, print_json_lines, progress_bar
from wifaq_site.cli.reading_options import read_paths, reading_options

if TYPE_CHECKING:
    from wifaq.formats.options import ReadOptions
    from wifaq.text.segmenters import Unit


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("--unit", type=click.Choice(["discourse", "sentence"]), default="discourse", show_default=True)
@json_option
@reading_options
def segment(files: tuple[str, ...], unit: "Unit", as_json: bool, reading: "ReadOptions") -> None:
    """Cut texts into discourse segments or sentences.

    FILE is anything that `wifaq import` reads, or - for standard input. Labels and cuts in it are ignored.
    Offsets are code points, end excluded.
    """
    from wifaq.progress import reported
    from wifaq.text import segmenters
    from wifaq.translation import gettext as _

    documents = read_paths(files, reading, ignore_labels=True).documents
    cut: list[tuple[str, str, list[tuple[int, int]]]] = []
    with progress_bar("Cutting") as progress:
        for document in reported(documents, progress):
            whole = [(0, len(document.text))]
            ranges = whole if reading.as_segments else segmenters.segment(document.text, unit)
            cut.append((document.id or str(len(cut) + 1), document.text, ranges))
    if as_json:
        print_json_lines(
            {"id": key, "text": text, "segments": [{"start": start, "end": end} for start, end in ranges]}
            for key, text, ranges in cut
        )
        return
    # Plain lines: a ruled table takes seconds for a folder of debates, and terminals misplace its Arabic cells.
    for key, text, ranges in cut:
        heading = _("%(document)s, segments: %(count)s") % {"document": key, "count": len(ranges)}
        lines = (f"{start:>7} {end:>7}  {' '.join(text[start:end].split())}" for start, end in ranges)
        click.echo("\n".join([click.style(heading, bold=True), *lines, ""]))
