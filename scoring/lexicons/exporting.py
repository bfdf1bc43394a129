"""A lexicon as a file to download."""

from typing import Literal

from django.http import StreamingHttpResponse
from django.utils.text import slugify

from corpora.downloads import download
from wifaq.polarity.lexicon import Lexicon

ExportFormat = Literal["csv", "zip", "json"]


def lexicon_file(lexicon: Lexicon, name: str, format: ExportFormat) -> StreamingHttpResponse:
    from wifaq.formats.lexicons import class_lists, files, table

    filename = f"{slugify(name, allow_unicode=True) or 'lexicon'}.{format}"
    if format == "csv":
        return download(table.write_table(lexicon), filename, "text/csv; charset=utf-8")
    if format == "zip":
        return download(class_lists.write_class_lists(lexicon), filename, "application/zip")
    return download(files.write_json(lexicon), filename, "application/json")
