"""A file that a job has prepared, kept in the scratch folder for the project's reviewers to fetch."""

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _

from corpora.access import Access, Need, project_view
from corpora.jobs.services import Outcome
from corpora.models import Job, Project
from corpora.sweeping import SCRATCH
from wifaq.errors import WifaqError


def _stored_name(job: Job) -> str:
    return f"{SCRATCH}/prepared-{job.pk}"


def _address(job: Job, project: Project, filename: str) -> str:
    return reverse("prepared-file", args=[project.slug, job.pk, filename])


def offer_file(job: Job, project: Project, filename: str, content: bytes) -> Outcome:
    default_storage.delete(_stored_name(job))
    default_storage.save(_stored_name(job), ContentFile(content))
    note = _("%(file)s is ready. Continue to download it.") % {"file": filename}
    return Outcome(_address(job, project, filename), [note])


@project_view(Need.REVIEW)
def prepared_file(request: HttpRequest, access: Access, job_id: int, filename: str) -> FileResponse:
    job = get_object_or_404(access.project.jobs, pk=job_id)
    if job.result_url != _address(job, access.project, filename):
        raise Http404
    if not default_storage.exists(_stored_name(job)):
        raise WifaqError(_("This file was kept for a day only. Make it again."))
    return FileResponse(default_storage.open(_stored_name(job)), as_attachment=True, filename=filename)
