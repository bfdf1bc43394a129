"""Files that are one document each: TXT, DOCX and PDF."""

import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from wifaq.errors import WifaqError
from wifaq.formats.context import Context
from wifaq.formats.limits import SafeZip, check_length
from wifaq.formats.source import Source
from wifaq.records import Document, Polarity, Segment
from wifaq.translation import gettext as _

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_PREVIEW_PAGES = 3
# A text box is stored twice, for new and for old readers, and moved text is stored at both its places.
_SHOWN_RUNS = ".//w:r[not(ancestor::w:moveFrom or ancestor::w:del or ancestor::*[local-name()='Fallback'])]"


def read_plain(sources: list[Source], format_name: str, context: Context) -> Iterator[list[Document]]:
    namesakes = Counter(source.path.name for source in sources)
    for source in context.files(sources):
        text = _text(source, format_name, context)
        check_length(source.name, text)
        if not text.strip():
            context.note_no_text(source.name)
            yield []
            continue
        document = Document(
            id=source.path.name if namesakes[source.path.name] == 1 else source.name,
            text=text,
            label=_folder_label(source, context),
        )
        if context.options.as_segments:
            document.segments = [Segment(start=start, end=end) for start, end in line_ranges(text)]
        yield [document]


def line_ranges(text: str) -> list[tuple[int, int]]:
    """Each line that is not blank, without the spaces around it."""
    return [line.span() for line in _LINE.finditer(text)]


def _text(source: Source, format_name: str, context: Context) -> str:
    if format_name == "docx":
        return _docx_text(source)
    if format_name == "pdf":
        from wifaq.formats.pdf import pdf_text

        return pdf_text(source, context, None if context.most_rows is None else _PREVIEW_PAGES)
    return context.text(source).replace("\r\n", "\n").replace("\r", "\n")


def _folder_label(source: Source, context: Context) -> Polarity | None:
    """The class that the nearest folder is named for, such as pos or neg."""
    for folder in reversed(source.path.parent.parts):
        name = folder.removesuffix(".zip")
        if context.labels.is_known(name):
            return context.labels.polarity(name, source.name)
    return None


def _docx_text(source: Source) -> str:
    """A line per paragraph, in tables and text boxes too, with tracked changes accepted."""
    import docx

    package = SafeZip(source.name, source.data)
    for name in package.names():
        package.read(name)  # the library would unpack each part with no limit
    try:
        runs = docx.Document(io.BytesIO(source.data)).element.body.xpath(_SHOWN_RUNS)
        paragraphs = groupby(runs, key=lambda run: next(run.iterancestors("{*}p"), None))
        return "\n".join("".join(run.text for run in paragraph) for _paragraph, paragraph in paragraphs)
    except Exception as error:  # the library has no error of its own for a damaged part
        raise WifaqError(_("%(file)s is damaged or is not a Word document.") % {"file": source.name}) from error
