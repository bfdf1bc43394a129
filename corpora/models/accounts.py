from django.conf import settings
from django.contrib.auth.models import AbstractUser
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

# Django's own rule refuses عبد الله, and any letter with a vowel mark.
_NAME_PART = r"[\w\u064b-\u065f\u0670@.+-]+"
_USER_NAME = RegexValidator(
    rf"\A{_NAME_PART}( {_NAME_PART})*\Z", _("A name may have letters, digits, single spaces and the signs @ . + - _")
)


class User(AbstractUser):
    class Theme(models.TextChoices):
        SYSTEM = "system", _("As my device")
        LIGHT = "light", _("Light")
        DARK = "dark", _("Dark")

    username = models.CharField(
        _("User name"),
        max_length=150,
        unique=True,
        validators=[_USER_NAME],
        help_text=_("You sign in with it, and your team sees it."),
        error_messages={"unique": _("Someone has that name already.")},
    )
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
