"""OpenAPI descriptions drawn from the Structs that the routes use."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from drf_spectacular.authentication import SessionScheme
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import Direction, OpenApiParameter, extend_schema

from corpora.api.structs import Problem

View = TypeVar("View", bound=Callable[..., Any])


class StructSchema(AutoSchema):
    """Naming this class in the settings loads the extensions below."""


class StructExtension(OpenApiSerializerExtension):
    target_class = "msgspec.Struct"
    match_subclasses = True

    def get_name(self, auto_schema: AutoSchema, direction: Direction) -> str:
        return str(self.target.__name__)

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        _, schemas = msgspec.json.schema_components([self.target], ref_template="#/components/schemas/{name}")
        own: dict[str, Any] = schemas.pop(self.target.__name__)
        for name, schema in schemas.items():
            auto_schema.registry.register_on_missing(ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name))
        return own


class SamePersonScheme(SessionScheme):
    target_class = "corpora.api.authentication.SamePersonSession"


def documented(
    *,
    response: type[msgspec.Struct] | type[bytes],
    body: type[msgspec.Struct] | None = None,
    query: type[msgspec.Struct] | None = None,
) -> Callable[[View], View]:
    """Describe a route; goes above `@api_view`. A response of `bytes` is a file."""
    fields = msgspec.json.schema_components([query])[1][query.__name__]["properties"] if query else {}
    success: dict[Any, Any] = {(200, "*/*"): OpenApiTypes.BINARY} if response is bytes else {200: response}
    return extend_schema(
        request=body,
        parameters=[OpenApiParameter(name, schema) for name, schema in fields.items()],
        responses={**success, "4XX": Problem},
    )
