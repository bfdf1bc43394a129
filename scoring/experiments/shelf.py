"""Giving a finished experiment or model its file and its number, and taking them away."""

from typing import TypeVar

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max

from corpora.models import Project
from corpora.sweeping import project_folder
from scoring.models.experiments import Experiment, TrainedModel

Row = TypeVar("Row", Experiment, TrainedModel)


def publish(row: Row, name: str, content: bytes) -> Row:
    """The row comes last, so nobody sees one whose file is incomplete."""
    row.file = default_storage.save(f"{project_folder(row.project)}/{name}", ContentFile(content))
    try:
        with transaction.atomic():
            project = Project.objects.select_for_update().get(pk=row.project_id)
            last = type(row).objects.filter(project=project).aggregate(last=Max("number"))["last"]
            row.number = (last or 0) + 1
            row.save()
    except BaseException:
        default_storage.delete(row.file)
        raise
    return row


def discard(row: Experiment | TrainedModel) -> None:
    row.delete()
    default_storage.delete(row.file)
