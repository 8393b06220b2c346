"""Rows of the gradebook's tables as dicts, made when absent and written only when changed."""

from functools import cache
from typing import Any

from sqlalchemy import Connection, Select, Table, Update, bindparam


def row_for(db: Connection, table: Table, key: dict, **initial: Any) -> dict:
    """The row with this key, made if need be."""
    row = db.execute(_selecting(table, *key), {name: [key[name]] for name in key}).first()
    return row._asdict() if row else _insert(db, table, [key | initial])[0]


def rows_for(db: Connection, table: Table, notebook: str, cells: dict[str, str]) -> dict[str, dict]:
    """A submitted notebook's row for each of `cells`, by name, made if need be."""
    # Naming the cells lets SQLite use its index; without that, a class takes quadratic time.
    keys = {"notebook_id": [notebook], "cell_id": [*cells.values()]}
    rows = {row.cell_id: row._asdict() for row in db.execute(_selecting(table, *keys), keys)}
    if absent := [{"notebook_id": notebook, "cell_id": c} for c in cells.values() if c not in rows]:
        rows |= {row["cell_id"]: row for row in _insert(db, table, absent)}
    return {name: rows[cell] for name, cell in cells.items()}


def _insert(db: Connection, table: Table, values: list[dict]) -> list[dict]:
    """Returns the whole rows, with the ids and other defaults that nbgrader gives them."""
    made = db.execute(table.insert(), values).last_inserted_params()
    blank = dict.fromkeys(table.c.keys())
    return [{**blank, **row} for row in (made if isinstance(made, list) else [made])]


def update_all(
    db: Connection, table: Table, rows: dict[str, dict], values: dict[str, dict]
) -> None:
    """Only these columns are written, so a marker at work in Formgrader loses nothing."""
    changed = [
        new | {"row": rows[n]["id"]} for n, new in values.items() if rows[n] | new != rows[n]
    ]
    if changed:
        db.execute(_updating(table), changed)


def update(db: Connection, table: Table, row: dict, **values: Any) -> None:
    update_all(db, table, {"": row}, {"": values})


# Building a statement takes longer than running it.
@cache
def _selecting(table: Table, *columns: str) -> Select:
    return table.select().where(*(table.c[name].in_(bindparam(name)) for name in columns))


@cache
def _updating(table: Table) -> Update:
    return table.update().filter_by(id=bindparam("row"))
