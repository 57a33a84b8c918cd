"""A flower shop: no instructions, and no parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

CUSTOMERS = {
    "K23": {"name": "Hannah Okafor"},
    "K57": {"name": "Luis Ferreira"},
    "K91": {"name": "Song Yu"},
}
BOUQUETS = {
    "roses": {"price_usd": 54, "in_stock": 12},
    "tulips": {"price_usd": 36, "in_stock": 7},
    "sunflowers": {"price_usd": 29, "in_stock": 16},
    "lilies": {"price_usd": 47, "in_stock": 0},
}
ORDERS = {
    "FL402": {"customer_id": "K23", "bouquet": "roses", "day": "Friday", "status": "preparing"},
    "FL437": {"customer_id": "K57", "bouquet": "tulips", "day": "Monday", "status": "delivered"},
    "FL465": {"customer_id": "K91", "bouquet": "lilies", "day": "Wednesday", "status": "preparing"},
}


@skill(kind="read")
def find_customer(name: str) -> list[Json]:
    """Find a customer's id by name."""
    return search(CUSTOMERS, name, "name", "customer_id")


@skill(kind="read")
def list_bouquets() -> Json:
    """List the bouquets, with their price and how many are in stock."""
    return BOUQUETS


@skill(kind="read")
def orders_of(customer_id: str) -> list[Json]:
    """List a customer's orders."""
    get(CUSTOMERS, customer_id, "Customer")
    return [{"order_id": k, **o} for k, o in ORDERS.items() if o["customer_id"] == customer_id]


@skill(kind="read")
def track_order(order_id: str) -> Json:
    """Get an order's bouquet, delivery day and status."""
    return get(ORDERS, order_id, "Order")


@skill(kind="read")
def shop_hours() -> Json:
    """Get the shop's opening hours."""
    return {"Monday to Saturday": "8:30 to 19:00", "Sunday": "10:00 to 15:00"}


@skill(kind="write")
def set_card_message(order_id: str, message: str) -> Json:
    """Set the message on the card that goes with an order."""
    get(ORDERS, order_id, "Order")["card"] = message
    return {"saved": True, "card": message}


@skill(kind="write")
def cancel_order(order_id: str) -> Json:
    """Cancel an order that has not been delivered, and refund it."""
    order = get(ORDERS, order_id, "Order")
    if order["status"] != "preparing":
        raise ValueError(f"The order is already {order['status']}")
    order["status"] = "cancelled"
    return {"cancelled": True, "refund_usd": BOUQUETS[order["bouquet"]]["price_usd"]}


@skill(kind="write")
def restock(bouquet: str, count: int) -> Json:
    """Add bouquets of roses, tulips, sunflowers or lilies to the stock."""
    row = get(BOUQUETS, bouquet.casefold(), "Bouquet")
    row["in_stock"] += count
    return {"added": count, "in_stock": row["in_stock"]}
