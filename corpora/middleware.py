from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils import translation
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from corpora.error_pages import bad_request, error_page
from corpora.errors import explain

Handler = Callable[[HttpRequest], HttpResponse]

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def private_pages(get_response: Handler) -> Handler:
    """Pages run only our own scripts, and no cache keeps them for the next person at the machine."""

    def handle(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            response = bad_request(request, BadRequest())  # PostgreSQL cannot even compare such text
        else:
            response = get_response(request)
        if response.status_code == 401:
            # Django would clear the ended session's cookie, and with it a new one from a sign-in in another tab.
            response.cookies.pop(settings.SESSION_COOKIE_NAME, None)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "private, no-store")
        return response

    return handle


def chosen_language(get_response: Handler) -> Handler:
    """A person's own choice outranks the browser's."""

    def handle(request: HttpRequest) -> HttpResponse:
        if language := getattr(request.user, "language", ""):
            translation.activate(language)
        return get_response(request)

    return handle


class ExplainedErrors(MiddlewareMixin):
    """Show a refusal where the person was: above the page whose button they pressed, or on a page of its own."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not (explanation := explain(exception)):
            return None
        origin = request.headers.get("Referer", "")
        came_from_a_page = url_has_allowed_host_and_scheme(origin, {request.get_host()})
        if request.method == "POST" and explanation.status < 500 and came_from_a_page:
            messages.error(request, explanation.message)
            return redirect(origin)
        return error_page(request, *explanation)
