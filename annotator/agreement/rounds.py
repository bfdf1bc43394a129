"""Closing rounds. A round is only the time at which it closed, so closing one changes no label."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from annotator.models import Annotation, Round
from corpora.models import Project
from wifaq.errors import WifaqError


def open_round(project: Project) -> int:
    return project.rounds.count() + 1


def has_new_work(project: Project) -> bool:
    work = Annotation.objects.filter(member__project=project)
    last = project.rounds.last()
    return (work.filter(saved_at__gt=last.closed_at) if last else work).exists()


@transaction.atomic
def close_round(project: Project, number: int) -> Round:
    """`number` is the round that the manager saw as open, so that a repeated click closes nothing more."""
    Project.objects.select_for_update().get(pk=project.pk)
    if number != open_round(project):
        raise WifaqError(_("Round %(number)s is not the open round.") % {"number": number})
    if not has_new_work(project):
        raise WifaqError(_("Nothing has been labelled in round %(number)s yet.") % {"number": number})
    return project.rounds.create(number=number, closed_at=timezone.now())


@transaction.atomic
def reopen_round(project: Project, number: int) -> None:
    """Undo the last closing. Whatever was saved since then joins that round."""
    Project.objects.select_for_update().get(pk=project.pk)
    last = project.rounds.last()
    if last is None or last.number != number:
        raise WifaqError(_("Only the round that was closed last can be reopened."))
    last.delete()
