"""Running a query in SQLite and in DuckDB."""

import sqlite3
from contextlib import closing

import duckdb


def rows_of(cursor):
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]


def in_sqlite(query, frame):
    with closing(sqlite3.connect(":memory:")) as database:
        frame.to_sql("cases", database, index=False)
        return rows_of(database.execute(query))


def in_duckdb(query, frame):
    with duckdb.connect(config={"threads": 1}) as database:
        database.register("cases", frame)
        return rows_of(database.execute(query))


DATABASES = (in_sqlite, in_duckdb)
