"""What the evaluation pages share."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from corpora.access import Access, project_page
from corpora.downloads import requested_exhibit
from corpora.models import Job, Project
from corpora.projects.demo import demo_warning
from wifaq.reporting.svg import Figure
from wifaq.reporting.table import Table


def evaluation_page(
    request: HttpRequest, access: Access, name: str, exhibits: Iterable[Table | Figure] = (), **context: Any
) -> HttpResponseBase:
    """The page, or the one of its `exhibits` that a download link asks for."""
    warning = demo_warning() if access.project.is_demo else ""
    return requested_exhibit(request, exhibits) or project_page(
        request, access, f"evaluation/{name}.html", demo_warning=warning, **context
    )


def unfinished_jobs(project: Project, module: str) -> QuerySet[Job]:
    states = (Job.State.WAITING, Job.State.RUNNING)
    return project.jobs.filter(task__startswith=f"scoring.experiments.{module}.", state__in=states).order_by("pk")
