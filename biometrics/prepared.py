"""Queries whose SQL is built once, for those that every verification makes.

Django takes several times longer to build a small query than the database takes to answer it.
Write the query as usual, with a `Slot` in place of each value that varies.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Any, Generic, TypeVar

from django.db import connection
from django.db.models import Expression, Model, QuerySet
from django.db.models.sql import UpdateQuery

M = TypeVar("M", bound=Model)
Statement = tuple[str, Iterable[Any]]


class Slot(Expression):
    """A parameter. It is named for a model's field, which prepares its value for the database."""

    def __init__(self, model: type[Model], name: str) -> None:
        field: Any = model._meta.get_field(name)
        super().__init__(field)
        self.name = name

    def as_sql(self, compiler: Any, connection: Any) -> Any:
        return "%s", [self]


def slots(model: type[Model], *names: str) -> dict[str, Any]:
    return {name: Slot(model, name) for name in names}


class Select(Generic[M]):
    """For at most one row, with the one relation that `related` names."""

    def __init__(self, rows: QuerySet[M], related: str = "") -> None:
        self._rows, self._related = rows.order_by(), related

    def one(self, **values: Any) -> M | None:
        statement, converters = self._compiled
        with connection.cursor() as cursor:
            _execute(cursor, statement, values)
            found = cursor.fetchone()
        if found is None:
            return None
        row = list(found)
        for index, (steps, column) in converters.items():
            for convert in steps:
                row[index] = convert(row[index], column, connection)
        model = self._rows.model
        instance = _take(model, row)
        if self._related:
            field: Any = model._meta.get_field(self._related)
            setattr(instance, self._related, _take(field.related_model, row))
        assert not row, "Only whole rows can be selected."
        return instance

    @cached_property
    def _compiled(self) -> tuple[Statement, Any]:
        rows = self._rows.select_related(self._related) if self._related else self._rows.all()
        compiler: Any = rows.query.get_compiler(connection.alias)
        statement = compiler.as_sql()
        return statement, compiler.get_converters([column for column, *_ in compiler.select])


class Update:
    """Sets each of `fields` to the value of the same name, and makes the `fixed` changes."""

    def __init__(self, rows: QuerySet[Any], fields: Iterable[str], **fixed: Any) -> None:
        self._rows = rows
        self._changes = slots(rows.model, *fields) | fixed

    def run(self, **values: Any) -> int:
        """Returns how many rows it changed."""
        with connection.cursor() as cursor:
            _execute(cursor, self._statement, values)
            return int(cursor.rowcount)

    @cached_property
    def _statement(self) -> Statement:
        query: Any = self._rows.query.chain(UpdateQuery)
        query.add_update_values(self._changes)
        statement: Statement = query.get_compiler(connection.alias).as_sql()
        return statement


def _execute(cursor: Any, statement: Statement, values: Mapping[str, Any]) -> None:
    def filled(each: Any) -> Any:
        if not isinstance(each, Slot):
            return each
        return each.output_field.get_db_prep_save(values[each.name], connection)

    sql, parameters = statement
    cursor.execute(sql, list(map(filled, parameters)))


def _take(model: type[M], row: list[Any]) -> M:
    """Make an instance of the row's first columns, and remove those."""
    names = [field.attname for field in model._meta.concrete_fields]
    values, row[:] = row[: len(names)], row[len(names) :]
    return model.from_db(connection.alias, names, values)
