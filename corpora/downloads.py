from collections.abc import Iterable

from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header

from wifaq.reporting import render
from wifaq.reporting.svg import Figure
from wifaq.reporting.table import Table


def download(content: str | bytes | Iterable[bytes], filename: str, media_type: str) -> StreamingHttpResponse:
    response = StreamingHttpResponse(
        [content] if isinstance(content, str | bytes) else content, content_type=media_type
    )
    response["Content-Disposition"] = content_disposition_header(True, " ".join(filename.split())) or "attachment"
    return response


def requested_exhibit(request: HttpRequest, exhibits: Iterable[Table | Figure]) -> StreamingHttpResponse | None:
    """The file that a page's `?download=slug.csv` link asks for, if it does."""
    if "download" not in request.GET:
        return None
    slug, _, extension = request.GET["download"].rpartition(".")
    for exhibit in exhibits:
        if exhibit.slug == slug:
            file = render.download(exhibit, extension)
            return download(file.content, file.filename, file.media_type)
    raise Http404
