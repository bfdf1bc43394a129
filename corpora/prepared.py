"""Queries that are built once and run often.

Building a query takes Django ten times as long as the database takes to answer it, so those behind every save keep
their SQL. They are still ordinary querysets, with a `slot` wherever a value changes.
"""

from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connection
from django.db.models import BigIntegerField, Expression, Field, Model, QuerySet

M = TypeVar("M", bound=Model)


_NUMBER: "Field[int, int]" = BigIntegerField()


class _Slot(Expression):
    def __init__(self, name: str, field: "Field[Any, Any]") -> None:
        super().__init__(output_field=field)
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


def slot(name: str, field: "Field[Any, Any] | None" = None) -> Any:
    """Stands for a value, by default a whole number, that is given when the query is run."""
    return _Slot(name, field or _NUMBER)


class Prepared(Generic[M]):
    def __init__(self, queryset: QuerySet[M, Any]) -> None:
        self.queryset = queryset

    @cached_property
    def _compiled(self) -> tuple[Any, str, Any, Any]:
        compiler = self.queryset.query.chain().get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        return compiler, sql, parameters, compiler.get_converters([column[0] for column in compiler.select])

    def rows(self, **values: Any) -> list[Any]:
        compiler, sql, parameters, converters = self._compiled
        with connection.cursor() as cursor:
            cursor.execute(sql, [values[p.name] if isinstance(p, _Slot) else p for p in parameters])
            return list(compiler.apply_converters(cursor.fetchall(), converters))

    def all(self, **values: Any) -> list[M]:
        """For a queryset of whole models, without annotations or related rows."""
        model = self.queryset.model
        names = [field.attname for field in model._meta.concrete_fields]
        return [model.from_db(DEFAULT_DB_ALIAS, names, row) for row in self.rows(**values)]

    def first(self, **values: Any) -> M | None:
        return next(iter(self.all(**values)), None)
