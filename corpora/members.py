"""Who is in a project, and in which roles."""

from collections.abc import Collection

from django.db import transaction
from django.dispatch import Signal
from django.utils.translation import gettext as _

from corpora.access import Access
from corpora.models import Link, Member, Project, User
from corpora.naming import free_name
from wifaq.errors import WifaqError

# Sent with `project`, so that the app above can deal out the work again.
team_changed = Signal()


@transaction.atomic
def add_member(project: Project, user: User, roles: Collection[str]) -> Member:
    """Give a person roles, beside those they have. They take over the work of an imported author of their name."""
    member = project.members.filter(user=user).first() or project.members.filter(name=user.username, user=None).first()
    member = member or Member(project=project, name=_free_name(project, user.username))
    member.user = user
    return set_roles(member, {*member.roles, *roles})


@transaction.atomic
def set_roles(member: Member, roles: Collection[str]) -> Member:
    """With no roles the person is a former member: they lose access, and their work stays."""
    other_managers = member.project.members.filter(is_manager=True, user__is_active=True).exclude(pk=member.pk)
    if member.is_manager and "manager" not in roles and not other_managers.exists():
        raise WifaqError(_("A project needs a manager. Make someone else one first."))
    for role in Member.ROLES:
        setattr(member, f"is_{role}", role in roles)
    member.cursor = 0
    member.save()
    team_changed.send(Project, project=member.project)
    return member


def accept_invitation(link: Link, user: User) -> Member:
    assert link.project
    own = link.project.members.filter(user=user).first()
    if link.member and (own or link.member.user_id):
        raise WifaqError(
            _(
                "This invitation is for taking over an imported author's work, "
                "but you or that author already have an account in this project."
            )
        )
    # People choose their own user names, so a name alone must not hand over an imported author's work.
    member = link.member or own or Member(project=link.project, name=_free_name(link.project, user.username))
    member.user = user
    return set_roles(member, {*member.roles, *link.roles})


def author_for(access: Access) -> Member:
    """The member to credit. A site administrator from outside the project gets one, without roles."""
    if access.member:
        return access.member
    name = _free_name(access.project, access.user.username)
    return Member.objects.get_or_create(project=access.project, user=access.user, defaults={"name": name})[0]


def pseudonyms(project: Project) -> dict[str, str]:
    """Numbered by membership, so that a person is the same in every export and release."""
    names = project.members.listed().values_list("name", flat=True)
    return {name: f"annotator-{number}" for number, name in enumerate(names, 1)}


def _free_name(project: Project, wanted: str) -> str:
    return free_name(wanted, set(project.members.values_list("name", flat=True)), longest=140)
