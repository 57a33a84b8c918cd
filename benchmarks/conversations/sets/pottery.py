"""A pottery workshop with a shared kiln: no instructions, and no parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

POTTERS = {
    "U17": {"name": "Freya Lindqvist"},
    "U42": {"name": "Sam Adeyemi"},
    "U85": {"name": "Tang Wei"},
}
PIECES = {
    "PC204": {"potter_id": "U17", "item": "teapot", "stage": "fired", "shelf": "K6"},
    "PC251": {"potter_id": "U42", "item": "vase", "stage": "glazed", "shelf": "M3"},
    "PC278": {"potter_id": "U85", "item": "bowl", "stage": "glazed", "shelf": "N8"},
}
FIRINGS = {
    "F61": {"day": "Tuesday", "celsius": 1060, "spaces_left": 14, "pieces": []},
    "F68": {"day": "Saturday", "celsius": 1240, "spaces_left": 9, "pieces": []},
}
CLAY = {
    "stoneware": {"bags_in_stock": 23, "usd_per_bag": 19},
    "porcelain": {"bags_in_stock": 6, "usd_per_bag": 32},
    "terracotta": {"bags_in_stock": 11, "usd_per_bag": 15},
}


@skill(kind="read")
def lookup_potter(name: str) -> list[Json]:
    """Look up a potter's id by name."""
    return search(POTTERS, name, "name", "potter_id")


@skill(kind="read")
def list_pieces(potter_id: str) -> list[Json]:
    """List the ids of a potter's pieces, and what each one is."""
    get(POTTERS, potter_id, "Potter")
    own = (item for item in PIECES.items() if item[1]["potter_id"] == potter_id)
    return [{"piece_id": key, "item": piece["item"]} for key, piece in own]


@skill(kind="read")
def get_piece(piece_id: str) -> Json:
    """Get a piece's shelf and stage (glazed, queued or fired)."""
    return get(PIECES, piece_id, "Piece")


@skill(kind="read")
def kiln_schedule() -> list[Json]:
    """List this week's kiln firings, with their temperature and free spaces."""
    return [{"firing_id": key, **firing} for key, firing in FIRINGS.items()]


@skill(kind="read")
def clay_stock() -> Json:
    """List the kinds of clay, with their stock and price."""
    return CLAY


@skill(kind="write")
def add_to_firing(piece_id: str, firing_id: str) -> Json:
    """Queue a glazed piece for a kiln firing."""
    piece, firing = get(PIECES, piece_id, "Piece"), get(FIRINGS, firing_id, "Firing")
    if piece["stage"] != "glazed":
        raise ValueError(f"The piece is already {piece['stage']}")
    piece["stage"] = "queued"
    firing["pieces"].append(piece_id)
    firing["spaces_left"] -= 1
    return {"queued": True, "day": firing["day"]}


@skill(kind="write")
def move_piece(piece_id: str, shelf: str) -> Json:
    """Record that a piece is now on another shelf."""
    get(PIECES, piece_id, "Piece")["shelf"] = shelf
    return {"moved": True, "shelf": shelf}


@skill(kind="write")
def sell_clay(clay: str, bags: int) -> Json:
    """Record a sale of stoneware, porcelain or terracotta."""
    row = get(CLAY, clay.casefold(), "Clay")
    if bags > row["bags_in_stock"]:
        raise ValueError(f"Only {row['bags_in_stock']} bags are in stock")
    row["bags_in_stock"] -= bags
    return {"total_usd": bags * row["usd_per_bag"], "bags_in_stock": row["bags_in_stock"]}
