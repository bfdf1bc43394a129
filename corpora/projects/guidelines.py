"""A project's guidelines, in Markdown."""

from importlib.resources import files

from django.utils.safestring import SafeString
from django.utils.translation import get_language

from corpora.models import Project


def guidelines_of(project: Project) -> str:
    """The project's own, or the default ones in the reader's language."""
    language = "ar" if get_language() == "ar" else "en"
    return project.guidelines or (files("corpora") / "data" / f"guidelines.{language}.md").read_text("utf-8")


def as_html(markdown: str) -> SafeString:
    """Markup in the source stays text, and each block takes the direction of its own words."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt("js-default")  # no raw HTML, no script links
    tokens = parser.parse(markdown)
    for token in tokens:
        if token.tag == "th":
            token.attrs = {}  # a table takes its direction from the cells that have none of their own
        elif token.nesting == 1 and (token.level == 0 or token.tag == "td"):
            token.attrs = {"dir": "auto"}  # and no inline alignment style, which the security policy would refuse
    return SafeString(parser.renderer.render(tokens, parser.options, {}))
