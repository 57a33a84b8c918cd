"""An online shop's support desk. The recipe was tuned on this set. No skill is executed."""

from typing import Literal

from skillkit import skill


@skill(kind="read")
def get_order(order_id: str):
    """Get the status and contents of an order."""


@skill(kind="read")
def track_parcel(tracking_code: str):
    """Say where a parcel is now."""


@skill(kind="read")
def get_stock(product_id: str):
    """Look up how many units of a product are in stock."""


@skill(kind="read")
def search_products(query: str, max_price: float | None = None):
    """Search the catalogue."""


@skill(kind="read")
def find_customer(name: str):
    """Find a customer by name."""


@skill(kind="read")
def list_promotions():
    """List the current promotions."""


@skill(kind="read")
def shipping_cost(weight_kg: float, speed: Literal["standard", "express"]):
    """Quote the cost of shipping a parcel."""


@skill(kind="write")
def cancel_order(order_id: str):
    """Cancel an order."""


@skill(kind="write")
def refund_order(order_id: str, amount: float):
    """Refund an amount of money on an order."""


@skill(kind="write")
def send_invoice(order_id: str, email: str):
    """Email the invoice of an order."""
