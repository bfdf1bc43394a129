"""Starting experiments, and the pages that span several of them."""

from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from corpora.access import Access, Need, access_to, project_view
from corpora.forms import posted, refusals_shown_on
from corpora.paging import requested_page
from scoring.experiments import leaderboard as board
from scoring.experiments.figures import accuracy_chart, skcm_tables
from scoring.experiments.forms import ComparisonForm, RecipeForm, SkcmForm
from scoring.experiments.pages import evaluation_page, unfinished_jobs
from scoring.experiments.running import start_experiment, start_skcm_tables
from scoring.experiments.sources import Source
from scoring.experiments.store import Stored
from scoring.models.experiments import Experiment
from wifaq.learning.settings import method_name
from wifaq.learning.tables import paired_table
from wifaq.reporting.svg import Figure
from wifaq.reporting.table import Table

EXPERIMENTS_PER_PAGE = 20
BARS = 12


@project_view(Need.REVIEW)
def evaluation(request: HttpRequest, access: Access) -> HttpResponseBase:
    project, form = access.project, ComparisonForm(access, posted(request))
    form.initial["source"] = request.GET.get("source")
    if form.is_valid():
        with refusals_shown_on(form):
            plan = form.plan("curve" if "curve" in request.POST else "comparison")
            return redirect(start_experiment(project, access.user, plan))
    experiments = project.experiments.prefetch_related("gold")
    page = requested_page(request, experiments, EXPERIMENTS_PER_PAGE)
    rows = [(each, next(iter(board.ranking([each])), None), board.peculiarities(each)) for each in page]
    latest = experiments.filter(kind__in=("comparison", "skcm")).first()
    charts = [accuracy_chart([(method_name(s.method), s.scores) for s in Stored(latest).summary()])] if latest else []
    jobs = unfinished_jobs(project, "running")
    return evaluation_page(
        request, access, "home", charts, form=form, page=page, rows=rows, latest=latest, charts=charts, jobs=jobs
    )


@project_view(Need.REVIEW)
def leaderboard(request: HttpRequest, access: Access) -> HttpResponseBase:
    boards = board.boards(access.project)
    if not boards:
        return evaluation_page(request, access, "leaderboard")
    labels = request.GET.get("labels", "")
    labels = labels if labels in boards else next(iter(boards))
    entrants = board.ranking(boards[labels])
    by_key = {entrant.key: entrant for entrant in entrants}
    first = by_key.get(request.GET.get("first", ""), entrants[0])
    second = by_key.get(request.GET.get("second", ""), entrants[:2][-1])
    exhibits: dict[str, Table | Figure] = {
        "table": board.leaderboard_table(entrants),
        "chart": accuracy_chart([(entrant.name, entrant.scores) for entrant in entrants[:BARS]]),
        "test": paired_table(first.name, second.name, board.compare(first, second)),
    }
    choices = [(key, experiments[0]) for key, experiments in boards.items()]
    context = {"boards": choices, "labels": labels, "entrants": entrants, "first": first, "second": second}
    return evaluation_page(request, access, "leaderboard", exhibits.values(), **context, **exhibits)


@project_view(Need.REVIEW)
def papers(request: HttpRequest, access: Access) -> HttpResponseBase:
    sent = request.POST.get("paper")
    skcm = SkcmForm(access, request.POST if sent == "skcm" else None)
    rules = RecipeForm(access, request.POST if sent == "rules" else None)
    if skcm.is_valid():
        with refusals_shown_on(skcm):
            corpora = list(dict.fromkeys(skcm.cleaned_data["corpora"]))
            return redirect(start_skcm_tables(access.project, access.user, corpora, skcm.plan("skcm")))
    if rules.is_valid():
        with refusals_shown_on(rules):
            return redirect(start_experiment(access.project, access.user, rules.plan("rules")))
    return evaluation_page(request, access, "papers", skcm=skcm, rules=rules)


@project_view(Need.REVIEW)
def skcm_paper(request: HttpRequest, access: Access) -> HttpResponseBase:
    """The experiments are named in the address, each as `of=project:number`."""
    experiments = [_skcm_experiment(access, name) for name in dict.fromkeys(request.GET.getlist("of"))]
    if not experiments:
        return redirect("papers", access.project.slug)
    reports = [(Source(each.project, each.gold).name, Stored(each).report()) for each in experiments]
    tables, terms = skcm_tables(reports)
    remarks = [f"{name}: {note.message}" for name, report in reports for note in report.notes]
    remarks += [
        _("%(project)s is the demo: no figure from it is a result.") % {"project": project}
        for project in {each.project for each in experiments}
        if project.is_demo and project != access.project
    ]
    rows = [(each, name, board.peculiarities(each)) for each, (name, _report) in zip(experiments, reports, strict=True)]
    return evaluation_page(
        request, access, "skcm", [*tables, *terms], tables=tables, terms=terms, remarks=remarks, rows=rows
    )


def _skcm_experiment(access: Access, name: str) -> Experiment:
    slug, _colon, number = name.rpartition(":")
    if not (number.isdecimal() and len(number) < 10 and slug.isprintable()):
        raise Http404
    project = access_to(access.user, slug, Need.REVIEW).project
    return get_object_or_404(project.experiments, number=int(number), kind="skcm")
