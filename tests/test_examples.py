"""The two first example skills."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from skillkit import CallError
from skillkit.examples import calculator, get_inventory


@pytest.mark.parametrize(
    ("arguments", "result"),
    [
        ((3.14, "mul", 50), 157.0),
        ((0.1, "add", 0.2), 0.3),
        ((5, "sub", 7.5), -2.5),
        ((1, "div", 8), 0.125),
        ((12345, "mul", 6789), 83810205.0),
        ((-10, "square"), 100.0),
        ((100, "sqrt"), 10.0),
    ],
)
def test_calculator(arguments, result):
    assert repr(calculator(*arguments)) == repr(result)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((1, "div", 0), "zero"),
        ((-4, "sqrt"), "negative"),
        ((2, "add"), "num2"),
        ((1e300, "square"), "too large"),
    ],
)
def test_calculator_says_why_it_cannot(arguments, cause):
    with pytest.raises(CallError, match=cause):
        calculator(*arguments)


def test_inventory_is_read_from_any_thread():
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(get_inventory, ["A0045", "b0012", "A0046"])) == [37, 120, 0]


@pytest.mark.parametrize("code", ["Z9999", "' OR '1'='1"])
def test_an_unknown_product_is_an_error_and_not_zero(code):
    with pytest.raises(CallError, match="no product"):
        get_inventory(code)
