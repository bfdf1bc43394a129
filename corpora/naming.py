"""Names and numbers that are not yet in use."""

from collections.abc import Container
from itertools import chain, count
from typing import Any

from django.db.models import Max, QuerySet

from corpora.models import Project


def free_name(wanted: str, taken: Container[str], numbered: str = "{} ({})", longest: int = 110) -> str:
    """The name itself, or else its first `longest` characters and a number."""
    names = chain([wanted], (numbered.format(wanted[:longest], number) for number in count(2)))
    return next(name for name in names if name not in taken)


def next_number(project: Project, rows: QuerySet[Any]) -> int:
    """The `number` for a project's next row of this kind. Call in the transaction that saves it."""
    Project.objects.select_for_update().get(pk=project.pk)
    return int(rows.filter(project=project).aggregate(last=Max("number", default=0))["last"]) + 1
