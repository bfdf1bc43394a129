"""Messages of Django's that users meet and its own Arabic catalogue lacks. Naming them here puts them in ours."""

from django.utils.translation import gettext_lazy, ngettext_lazy

MESSAGES = [
    ngettext_lazy(
        "This password is too short. It must contain at least %d character.",
        "This password is too short. It must contain at least %d characters.",
    ),
    gettext_lazy("Conflicting form data submitted. Please try again."),
    gettext_lazy("Disabled"),
    gettext_lazy("Enable password-based authentication for this user by setting a password."),
    gettext_lazy("Enabled"),
    gettext_lazy("Password-based authentication"),
    gettext_lazy("Password-based authentication was disabled."),
    gettext_lazy("Raw passwords are not stored, so there is no way to see the user’s password."),
    gettext_lazy("Reset password"),
    gettext_lazy("Set password: %s"),
    gettext_lazy(
        "Whether the user will be able to authenticate using a password or not. If disabled, they may still be able "
        "to authenticate using other backends, such as Single Sign-On or LDAP."
    ),
]
