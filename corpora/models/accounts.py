from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils.translation import gettext_lazy as _


class User(AbstractUser):
    class Theme(models.TextChoices):
        SYSTEM = "system", _("As my device")
        LIGHT = "light", _("Light")
        DARK = "dark", _("Dark")

    language = models.CharField(_("language"), max_length=8, blank=True, choices=settings.LANGUAGES)
    theme = models.CharField(_("appearance"), max_length=8, choices=Theme, default=Theme.SYSTEM)


class Link(models.Model):
    """A link that works once and expires. Only a hash of its secret is kept."""

    class Purpose(models.TextChoices):
        SETUP = "setup"
        INVITE = "invite"
        RESET = "reset"

    digest = models.CharField(max_length=64, unique=True)
    purpose = models.CharField(max_length=8, choices=Purpose)
    expires_at = models.DateTimeField()
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    project = models.ForeignKey("corpora.Project", models.CASCADE, null=True, related_name="invitations")
    roles = models.JSONField(default=list)
    # An imported author whose work the invited person takes over.
    member = models.ForeignKey("corpora.Member", models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return self.purpose


class FailedSignIn(models.Model):
    username = models.CharField(max_length=150, db_index=True)
    at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.username
