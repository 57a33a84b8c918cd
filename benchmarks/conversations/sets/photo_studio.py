"""A portrait photo studio: instructions, and no parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

INSTRUCTIONS = (
    "You work the counter at Silver Birch Photo Studio. Help with shoots and prints. "
    "Be friendly, and keep it to a sentence or two."
)
CLIENTS = {
    "CL14": {"name": "Nora Whitfield", "shoots": ["SH310"]},
    "CL29": {"name": "Diego Marin", "shoots": ["SH342"]},
    "CL63": {"name": "Xu Lan", "shoots": ["SH377"]},
}
SHOOTS = {
    "SH310": {"package": "family", "date": "May 6", "photographer": "Ingrid", "status": "done"},
    "SH342": {"package": "headshot", "date": "May 19", "photographer": "Tariq", "status": "booked"},
    "SH377": {"package": "newborn", "date": "May 27", "photographer": "Ingrid", "status": "booked"},
}
GALLERIES = {"SH310": {"edited_photos": 34, "sent_to_client": False}}
PACKAGES = {
    "passport": {"price_usd": 22, "minutes": 10},
    "headshot": {"price_usd": 95, "minutes": 25},
    "family": {"price_usd": 260, "minutes": 75},
    "newborn": {"price_usd": 320, "minutes": 120},
}
PRINTS: list[tuple[str, int, int]] = []


@skill(kind="read")
def search_clients(name: str) -> list[Json]:
    """Search the client list by name."""
    return search(CLIENTS, name, "name", "client_id")


@skill(kind="read")
def client_shoots(client_id: str) -> list[Json]:
    """List a client's photo shoots, with the date, photographer and status of each."""
    return [{"shoot_id": key, **SHOOTS[key]} for key in get(CLIENTS, client_id, "Client")["shoots"]]


@skill(kind="read")
def gallery_status(shoot_id: str) -> Json:
    """Show how many photos of a shoot are edited, and whether the client was sent them."""
    get(SHOOTS, shoot_id, "Shoot")
    return GALLERIES.get(shoot_id, {"edited_photos": 0, "sent_to_client": False})


@skill(kind="read")
def list_packages() -> Json:
    """List the studio's packages with their price and length."""
    return PACKAGES


@skill(kind="write")
def send_gallery(shoot_id: str) -> str:
    """Email the client a link to the edited photos of a shoot."""
    get(GALLERIES, shoot_id, "Gallery of shoot")["sent_to_client"] = True
    return "gallery link sent"


@skill(kind="write")
def order_prints(shoot_id: str, photo_number: int, copies: int) -> Json:
    """Order prints of one photo from a shoot."""
    if not 1 <= photo_number <= get(GALLERIES, shoot_id, "Gallery of shoot")["edited_photos"]:
        raise LookupError(f"Photo {photo_number} not found")
    PRINTS.append((shoot_id, photo_number, copies))
    return {"print_order": f"PR{880 + len(PRINTS)}", "total_usd": 7 * copies}


@skill(kind="write")
def cancel_shoot(shoot_id: str) -> str:
    """Cancel a booked shoot."""
    shoot = get(SHOOTS, shoot_id, "Shoot")
    if shoot["status"] != "booked":
        raise ValueError(f"The shoot is already {shoot['status']}")
    shoot["status"] = "cancelled"
    return "cancelled"
