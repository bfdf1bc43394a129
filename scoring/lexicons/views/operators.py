"""The operator lists of a lexicon."""

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _

from corpora.access import Access, Need, project_view
from corpora.forms import posted, refusals_shown_on
from scoring.lexicons.editing import change_operators, operator_list
from scoring.lexicons.forms import OperatorForm, operator_lines, parsed_operators
from scoring.lexicons.history import built
from scoring.lexicons.views.frame import lexicon_page, numbered, viewed_version
from wifaq.polarity.lexicon import OPERATOR_TITLES, PERCENTAGE_LISTS


@project_view(Need.REVIEW)
def operators(request: HttpRequest, access: Access, lexicon_id: int, name: str = "right_negators") -> HttpResponse:
    if name not in OPERATOR_TITLES:
        raise Http404
    version = viewed_version(request, access, lexicon_id)
    lexicon = built(version)
    lines = operator_lines(operator_list(lexicon, name))
    form = OperatorForm(posted(request), initial={"version": version.number, "terms": lines})
    if form.is_valid():
        with refusals_shown_on(form):
            seen = numbered(version.lexicon, form.cleaned_data["version"])
            change_operators(seen, name, parsed_operators(name, form.cleaned_data["terms"]), user=access.user)
            messages.success(request, _("The list is saved."))
            return redirect(request.path)
    lists = [(other, len(operator_list(lexicon, other))) for other in OPERATOR_TITLES]
    context = {"name": name, "lists": lists, "has_percentages": name in PERCENTAGE_LISTS}
    return lexicon_page(request, access, version, "operators", form=form, **context)
