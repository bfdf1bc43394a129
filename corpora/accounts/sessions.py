"""Django's own sessions and sign-in, with the two queries that every request makes prepared."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import CharField
from django.utils import timezone

from corpora.models import User
from corpora.prepared import Prepared, slot

_SESSION = Prepared(Session.objects.filter(pk=slot("key", CharField())))
_USER = Prepared(User.objects.filter(pk=slot("user"), is_active=True))


class SessionStore(db.SessionStore):
    def load(self) -> dict[str, Any]:
        session = _SESSION.first(key=self.session_key)
        if session and session.expire_date > timezone.now():
            return self.decode(session.session_data)
        return super().load()


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return _USER.first(user=user_id)
