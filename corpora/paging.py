"""Long lists, a page at a time. parts/pages.html links the pages."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest


def requested_page(request: HttpRequest, rows: Any, size: int) -> "Page[Any]":
    return Paginator(rows, size).get_page(request.GET.get("page"))
