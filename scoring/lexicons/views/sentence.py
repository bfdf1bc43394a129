"""The page on which anyone types a sentence and sees how it is scored."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from corpora.access import Access, reviewed_by, signed_in
from corpora.forms import refusals_shown_on
from scoring.lexicons.classifying import STRATEGIES, classifier_for, version_for
from scoring.lexicons.forms import SentenceForm
from scoring.lexicons.selectors import latest_versions

EXAMPLES = ("الفيلم ليس جيدا", "القصة رائعة جدا لكن الإخراج ممل", "ما أجمل هذا المكان", "الأكل مش حلو خالص")


def try_sentence(request: HttpRequest) -> HttpResponse:
    user, form = signed_in(request), SentenceForm(request.GET)
    reviewed = reviewed_by(user)
    form.is_valid()
    data = form.cleaned_data
    version = explanation = None
    access: Access | None = next((one for one in reviewed if one.project.slug == data.get("project")), None)
    if data.get("version"):
        access, version = version_for(user, data["version"])
    strategies = {name: data.get(name) for name in STRATEGIES}
    if form.is_valid() and data["text"]:
        with refusals_shown_on(form):
            explanation = classifier_for(version, data["preset"] or "default", **strategies).explain(data["text"])
    versions = list(latest_versions([one.project for one in reviewed]))
    context = {
        "form": form,
        "strategies": [form[name] for name in STRATEGIES],
        "has_strategies": any(form[name].value() for name in STRATEGIES),
        "explanation": explanation,
        "version": version,
        "versions": versions + ([version] if version and version not in versions else []),
        "reviewed": reviewed,
        "access": access or next(iter(reviewed), None),
        "examples": EXAMPLES,
    }
    return render(request, "lexicons/try.html", context)
