from typing import TYPE_CHECKING, Any

import msgspec
from django.db import models

from wifaq.records import Expression, Expressions

read_expressions = msgspec.json.Decoder(tuple[Expression, ...]).decode
_encode = msgspec.json.Encoder().encode

if TYPE_CHECKING:
    _Field = models.Field[Expressions, Expressions]
else:
    _Field = models.Field


def stored_expressions(expressions: Expressions) -> str | None:
    return None if expressions is None else _encode(expressions).decode()


class ExpressionsField(_Field):
    """Expression records by document offsets, kept as JSON text. Null: not asked for, or not decided."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, *_: Any) -> Expressions:
        return None if value is None else read_expressions(value)

    def get_prep_value(self, value: Any) -> str | None:
        return stored_expressions(value)
