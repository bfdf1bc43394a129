"""Links that work once: for the first administrator, for invitations and for password resets."""

import hashlib
import secrets
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from corpora.models import Link, User
from wifaq.errors import WifaqError

# Not by reverse(), which would make the job worker import every view before the site can start.
LINK_ROUTE = "link/<str:secret>/"
LIFETIME = {
    Link.Purpose.SETUP: timedelta(days=1),
    Link.Purpose.INVITE: timedelta(days=7),
    Link.Purpose.RESET: timedelta(days=1),
}


def issue_link(purpose: Link.Purpose, **subject: Any) -> str:
    """The link's path. It cannot be shown again."""
    secret = secrets.token_urlsafe(24)
    Link.objects.create(
        digest=_digest(secret), purpose=purpose, expires_at=timezone.now() + LIFETIME[purpose], **subject
    )
    return "/" + LINK_ROUTE.replace("<str:secret>", secret)


def issue_setup_link() -> str | None:
    """None once the site has an administrator."""
    if User.objects.filter(is_superuser=True, is_active=True).exists():
        return None
    return issue_link(Link.Purpose.SETUP)


def issue_reset_link(user: User) -> str:
    Link.objects.filter(user=user).delete()
    return issue_link(Link.Purpose.RESET, user=user)


def find_link(secret: str) -> Link:
    link = Link.objects.filter(digest=_digest(secret), expires_at__gt=timezone.now()).first()
    if link is None or (
        link.purpose == Link.Purpose.SETUP and User.objects.filter(is_superuser=True, is_active=True).exists()
    ):
        raise _spent()
    return link


def spend_link(link: Link) -> None:
    """Call inside the transaction that does what the link allows."""
    deleted, _by_model = Link.objects.filter(pk=link.pk).delete()
    if not deleted:
        raise _spent()


def _spent() -> WifaqError:
    return WifaqError(_("This link has been used or has expired. Ask for a new one."))


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
