from typing import Any

from django.core.exceptions import BadRequest
from django.http import Http404
from rest_framework.exceptions import NotFound, ParseError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from corpora.errors import ConflictError, explain


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if explanation := explain(error):
        details = error.details if isinstance(error, ConflictError) else {}
        return Response({"detail": explanation.message, **details}, status=explanation.status)
    if isinstance(error, Http404):
        error = NotFound()  # Django's wording tells a missing thing from a forbidden one
    return exception_handler(ParseError() if isinstance(error, BadRequest) else error, context)
