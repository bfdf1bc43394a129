from typing import Any

from django.utils.translation import gettext as _
from rest_framework.authentication import SessionAuthentication
from rest_framework.exceptions import NotAuthenticated
from rest_framework.request import Request


class SamePersonSession(SessionAuthentication):
    """Pages say whose work they send, so that an old tab cannot save it under whoever signed in since."""

    def authenticate(self, request: Request) -> tuple[Any, Any] | None:
        found = super().authenticate(request)
        expected = request.headers.get("X-Wifaq-User")
        if found and expected and expected != str(found[0].pk):
            raise NotAuthenticated(_("Someone else is signed in now. Sign in again to save this work."))
        return found
