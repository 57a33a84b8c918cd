"""The shop's in-memory database, and the kinds of id that its skills take."""

import sqlite3
import weakref
from datetime import date
from importlib.resources import files
from threading import RLock
from typing import Annotated, Any

from pydantic import Field

from skillkit.errors import CallError
from skillkit.record import Json

TODAY = date(2026, 3, 15)  # fixed, so that every run gives the same results

OrderId = Annotated[str, Field(description="Such as O1234.")]
ProductId = Annotated[str, Field(description="Such as A1234.")]
CustomerId = Annotated[str, Field(description="Such as C123.")]
ReturnId = Annotated[str, Field(description="Such as R1234.")]
TicketId = Annotated[str, Field(description="Such as T1234.")]
Quantity = Annotated[int, Field(ge=1, le=999, description="Units.")]


class Database:
    """Table and column names come from the shop's code; a model's values are always bound."""

    def __init__(self) -> None:
        # Skills run on several threads. A skill that checks and then writes holds the lock too.
        self.lock = RLock()
        self.connection = sqlite3.connect(":memory:", check_same_thread=False)
        weakref.finalize(self, self.connection.close)
        self.connection.row_factory = sqlite3.Row
        script = files("skillkit.examples.shop") / "data.sql"
        self.connection.executescript(script.read_text(encoding="utf-8"))

    def run(self, sql: str, *values: Any) -> list[Json]:
        with self.lock, self.connection:
            return [dict(row) for row in self.connection.execute(sql, values)]

    def get(self, table: str, id: str, columns: str = "*") -> Json:
        """One row, without its empty fields."""
        rows = self.run(f"SELECT {columns} FROM {table} WHERE id = ?", id)
        if not rows:
            raise CallError(f"There is no {table.removesuffix('s')} {id}.")
        return {column: value for column, value in rows[0].items() if value is not None}

    def update(self, table: str, id: str, **changes: Any) -> Json:
        """Change one row, and return what changed."""
        self.get(table, id)
        columns = ", ".join(f"{column} = ?" for column in changes)
        self.run(f"UPDATE {table} SET {columns} WHERE id = ?", *changes.values(), id)
        return {"id": id, **changes}

    def insert(self, table: str, **row: Any) -> str:
        """Add a row under the next id, such as R2002 after R2001, and return that id."""
        with self.lock:
            last = self.run(f"SELECT id FROM {table} ORDER BY rowid DESC LIMIT 1")[0]["id"]
            row["id"] = id = f"{last[0]}{int(last[1:]) + 1:0{len(last) - 1}}"
            marks = ", ".join("?" * len(row))
            self.run(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({marks})", *row.values())
        return id

    def in_status(self, table: str, id: str, *statuses: str) -> Json:
        """One row, or an error that says why its status rules the step out."""
        row = self.get(table, id)
        if row["status"] not in statuses:
            raise CallError(f"{id} is {row['status']}, and must be {' or '.join(statuses)}.")
        return row

    def add_stock(self, product_id: str, units: int) -> Json:
        with self.lock:
            stock = self.get("products", product_id)["stock"]
            if stock + units < 0:
                raise CallError(f"Only {stock} of {product_id} are in stock.")
            return self.update("products", product_id, stock=stock + units)


class Department:
    """One domain of the shop; its methods are the skills."""

    def __init__(self, db: Database) -> None:
        self.db = db
