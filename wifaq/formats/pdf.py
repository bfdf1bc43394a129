"""The text layer of a PDF, read as lines of positioned letters."""

import io
import logging
from typing import Any

from pdfminer.converter import PDFPageAggregator
from pdfminer.layout import LTChar
from pdfminer.pdfdocument import PDFEncryptionError
from pdfminer.pdffont import PDFFont
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.utils import decode_text

from wifaq.errors import WifaqError
from wifaq.formats.context import Context
from wifaq.formats.limits import check_length
from wifaq.formats.pdf_order import Glyph, page_text
from wifaq.formats.source import Source, storable
from wifaq.translation import gettext as _

# It warns of every oddity in a font, which is nothing that a user can mend.
logging.getLogger("pdfminer").setLevel(logging.ERROR)


class _Glyphs(PDFPageAggregator):
    """Collects a page's glyphs. Those that the file spells out together, such as a vowelled letter, become one."""

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.glyphs: list[Glyph] = []
        self._open_tags: list[tuple[int, object]] = []

    def render_char(self, *args: Any, **kwargs: Any) -> float:
        advance = super().render_char(*args, **kwargs)
        char = self.cur_item._objs.pop()
        if isinstance(char, LTChar):
            self.glyphs.append(Glyph(char.get_text(), char.x0, char.x1, char.matrix[5], char.size))
        return advance

    def handle_undefined_char(self, font: PDFFont, cid: int) -> str:
        return "\ufffd"

    def begin_tag(self, tag: object, props: object = None) -> None:
        self._open_tags.append((len(self.glyphs), props.get("ActualText") if isinstance(props, dict) else None))

    def end_tag(self) -> None:
        first, text = self._open_tags.pop() if self._open_tags else (0, None)
        if isinstance(text, bytes) and (parts := self.glyphs[first:]):
            base = max(parts, key=lambda glyph: glyph.right - glyph.left)
            wide = [glyph for glyph in parts if glyph.right > glyph.left] or parts
            left, right = min(glyph.left for glyph in wide), max(glyph.right for glyph in wide)
            self.glyphs[first:] = [Glyph(decode_text(text), left, right, base.baseline, base.size)]


def pdf_text(source: Source, context: Context, most_pages: int | None = None) -> str:
    pages = _pages(source)
    if most_pages is not None and len(pages) > most_pages:
        pages, context.complete = pages[:most_pages], False
    resources = PDFResourceManager()
    text = ""
    for number, page in enumerate(context.tracked(pages, 1), 1):
        device = _Glyphs(resources)
        try:
            PDFPageInterpreter(resources, device).process_page(page)
        except Exception as error:  # a damaged file raises errors of every kind
            raise _damaged(source) from error
        if found := storable(page_text(device.glyphs)):
            text = f"{text}\n{found}" if text else found
            check_length(source.name, text)
        else:
            where = _("%(file)s, page %(page)s") % {"file": source.name, "page": number}
            context.note(_("Pages with no text layer were skipped."), where)
    if not text and context.complete:
        raise WifaqError(
            _("%(file)s has no text layer. If it is a scan, turn it into text with an OCR program first.")
            % {"file": source.name}
        )
    if unknown := text.count("\ufffd"):
        context.note(
            _("The PDF does not say which letters some shapes are. They show as \ufffd."), source.name, unknown
        )
    return text


def _pages(source: Source) -> list[PDFPage]:
    try:
        return list(PDFPage.get_pages(io.BytesIO(source.data)))
    except PDFEncryptionError as error:
        raise WifaqError(
            _("%(file)s is protected by a password. Save it without one.") % {"file": source.name}
        ) from error
    except Exception as error:
        raise _damaged(source) from error


def _damaged(source: Source) -> WifaqError:
    return WifaqError(_("%(file)s is damaged or is not a PDF.") % {"file": source.name})
