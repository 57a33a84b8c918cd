"""Two first skills: one that computes, and one that reads a database."""

import math
import sqlite3
from contextlib import closing
from decimal import Decimal
from operator import add, mul, sub, truediv
from typing import Literal

from skillkit.define.skill import skill
from skillkit.errors import CallError

SHOP = """
CREATE TABLE products (id TEXT PRIMARY KEY COLLATE NOCASE, name TEXT, stock INTEGER);
INSERT INTO products VALUES
    ('A0045', 'Wireless mouse', 37),
    ('A0046', 'Mechanical keyboard', 0),
    ('B0012', 'USB-C cable', 120),
    ('C0731', 'Laptop stand', 8);
"""


@skill(kind="read")
def calculator(
    num1: float,
    operation: Literal["add", "sub", "mul", "div", "square", "sqrt"],
    num2: float | None = None,
) -> float:
    """Do one step of arithmetic.

    Args:
        num1: The first number.
        operation: add (加, +), sub (减, -), mul (乘, ×), div (除以, ÷), square (平方), sqrt (平方根).
        num2: The second number, for add, sub, mul and div.
    """  # noqa: E501
    a = Decimal(str(num1))  # in decimal, 0.1 + 0.2 is 0.3, as on a pocket calculator
    if operation == "square":
        result = a * a
    elif operation == "sqrt":
        if a < 0:
            raise CallError("A negative number has no real square root.")
        result = a.sqrt()
    elif num2 is None:
        raise CallError(f"{operation} needs num2.", check="arguments")
    elif operation == "div" and num2 == 0:
        raise CallError("Division by zero is undefined.")
    else:
        step = {"add": add, "sub": sub, "mul": mul, "div": truediv}[operation]
        result = step(a, Decimal(str(num2)))
    if not math.isfinite(result):
        raise CallError("The result is too large for this calculator.")
    return float(result)


@skill(kind="read")
def get_inventory(product_id: str) -> int:
    """Look up how many units of a product are in stock (库存).

    Args:
        product_id: The product's code: a letter and four digits.
    """
    # A connection serves one thread only, and reads run in parallel, so each call opens its own.
    with closing(sqlite3.connect(":memory:")) as shop:
        shop.executescript(SHOP)
        row = shop.execute("SELECT stock FROM products WHERE id = ?", [product_id]).fetchone()
    if row is None:
        raise CallError(f"There is no product with the code {product_id}.")
    return int(row[0])
