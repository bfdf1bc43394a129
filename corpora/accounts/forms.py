from datetime import timedelta
from typing import Any

from django import forms
from django.conf import settings
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from corpora.models import FailedSignIn, User

ATTEMPTS = 8
PAUSE = timedelta(minutes=10)


class SignInForm(AuthenticationForm):
    """Throttled by user name, in the database, so the count holds across servers and behind a proxy."""

    def clean(self) -> dict[str, Any]:
        username = self.cleaned_data.get("username", "")[:150]  # Django's field leaves its length to the browser
        FailedSignIn.objects.filter(at__lt=timezone.now() - PAUSE).delete()
        failures = FailedSignIn.objects.filter(username=username)
        if failures.count() >= ATTEMPTS:
            raise forms.ValidationError(_("Too many wrong passwords. Wait ten minutes, or ask for a reset link."))
        FailedSignIn.objects.create(username=username)  # before the slow check, so that parallel guesses count too
        cleaned = super().clean()
        if self.user_cache:
            failures.delete()
        return cleaned


class NewAccountForm(UserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]


class PreferencesForm(forms.ModelForm[User]):
    language = forms.ChoiceField(
        label=gettext_lazy("Language"),
        required=False,
        choices=[("", User.Theme.SYSTEM.label), *settings.LANGUAGES],
    )

    class Meta:
        model = User
        fields = ["language", "theme"]
