"""What lexicons/explanation.html needs."""

from typing import Any
from urllib.parse import urlencode

from django import template
from django.urls import reverse

from scoring.lexicons.explaining import shown

register = template.Library()

register.filter("explained", shown)


@register.simple_tag(takes_context=True)
def word_link_start(context: dict[str, Any]) -> str:
    """The address that takes a word to the lexicon, short of the word itself. Only a reviewer gets one."""
    access = context.get("access")
    if not (access and access.reviews):
        return ""
    query = {
        "origin": context.get("origin") or "errors",  # when in doubt, the entry counts as learned
        "version": context.get("version_id") or "",
        "next": context.get("back") or context["request"].get_full_path(),
        "term": "",
    }
    return f"{reverse('lexicon-word', args=[access.project.slug])}?{urlencode(query)}"
