"""What all forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.forms import BaseForm, IntegerField
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict

from corpora.api.values import LARGEST_NUMBER
from wifaq.errors import WifaqError


class Renderer(TemplatesSetting):
    form_template_name = "parts/form.html"
    field_template_name = "parts/field.html"


def number_field(**options: Any) -> IntegerField:
    """For the number of a round or a version, bounded to what both databases can compare."""
    return IntegerField(min_value=1, max_value=LARGEST_NUMBER, **options)


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to. A form of checkboxes alone is posted empty, so `request.POST or None` will not do."""
    return request.POST if request.method == "POST" else None


@contextmanager
def refusals_shown_on(form: BaseForm) -> Iterator[None]:
    """Put a service's refusal on the form, so that what the person typed is kept."""
    try:
        yield
    except WifaqError as error:
        form.add_error(None, str(error))


def valid(form: BaseForm) -> dict[str, Any]:
    """The cleaned data of a form that has no page of its own, such as a button's or a query string's."""
    if form.is_valid():
        return form.cleaned_data
    problems = (
        f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])
        for name, errors in form.errors.items()
    )
    raise WifaqError(" ".join(problems))
