"""Tags and filters that every template has."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from wifaq.records import Expression, label_name

register = template.Library()


@register.filter
def number(value: float | None, decimals: int = 0) -> str:
    return "—" if value is None else f"{value:,.{decimals}f}"


@register.filter
def percent(share: float | None, decimals: int = 0) -> str:
    return "—" if share is None else f"{share:.{decimals}%}"


@register.filter(name="label_name")
def label_name_filter(code: str | None) -> str:
    return label_name(code) if code else "—"


@register.simple_tag
def badge(code: str | None) -> str:
    """A label or an expression class, in its colour."""
    if not code:
        return "—"
    return format_html('<span class="badge {}" translate="no">{}</span>', code, label_name(code))


@register.simple_tag
def arabic(text: str, expressions: Iterable[Expression] | None = None) -> SafeString:
    """Corpus text: right to left in either interface, with any expressions (offsets into `text`) in their colours."""
    marks = [(e.introducer.start, e.introducer.end, "introducer") for e in expressions or () if e.introducer]
    marks += [(e.start, e.end, e.class_code) for e in expressions or ()]
    edges = sorted({0, len(text), *(edge for start, end, _ in marks for edge in (start, end))})
    pieces = []
    for start, end in pairwise(edges):
        covering = [name for first, last, name in marks if first <= start and end <= last]
        piece = text[start:end]
        pieces.append(format_html('<mark class="{}">{}</mark>', covering[-1], piece) if covering else piece)
    content = format_html_join("", "{}", ((piece,) for piece in pieces))
    return format_html('<span class="arabic" dir="rtl" lang="ar" translate="no">{}</span>', content)


@register.simple_tag(takes_context=True)
def tab(context: dict[str, Any], title: str, route: str, *args: object, exact: bool = False) -> str:
    """A navigation link that knows when its page, or one below it, is open."""
    href = reverse(route, args=args)
    path = context["request"].get_full_path().partition("?")[0]
    current = path == href or (not exact and path.startswith(href))
    return format_html('<a href="{}" aria-current="{}">{}</a>', href, "page" if current else "false", title)
