"""A coworking space: instructions, and no parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

INSTRUCTIONS = (
    "You are the reception assistant at Foundry Lane, a coworking space. "
    "Help with meeting rooms, guests and print credits. Keep your answers short."
)
MEMBERS = {
    "N140": {"name": "Elena Petrova", "desk": "D27", "print_credits": 46},
    "N275": {"name": "Marcus Bell", "desk": "E12", "print_credits": 8},
    "N619": {"name": "Jiang Min", "desk": "B33", "print_credits": 115},
}
ROOMS = {
    "Cedar": {"seats": 4, "usd_per_hour": 18},
    "Maple": {"seats": 12, "usd_per_hour": 42},
}
RESERVATIONS = {
    "RS71": {"member_id": "N275", "room": "Cedar", "day": "Tuesday", "start_hour": 11},
    "RS86": {"member_id": "N619", "room": "Maple", "day": "Thursday", "start_hour": 9},
}
GUESTS: dict[str, list[str]] = {"N140": [], "N275": ["Tessa Long"], "N619": []}


@skill(kind="read")
def find_member(name: str) -> list[Json]:
    """Find a member's id by name."""
    return search(MEMBERS, name, "name", "member_id")


@skill(kind="read")
def member_details(member_id: str) -> Json:
    """Get a member's desk, print credits and the guests registered for today."""
    return {**get(MEMBERS, member_id, "Member"), "guests_today": GUESTS[member_id]}


@skill(kind="read")
def list_rooms() -> Json:
    """List the meeting rooms, with their seats and price."""
    return ROOMS


@skill(kind="read")
def member_reservations(member_id: str) -> list[Json]:
    """List a member's room reservations for this week."""
    get(MEMBERS, member_id, "Member")
    own = (item for item in RESERVATIONS.items() if item[1]["member_id"] == member_id)
    return [{"reservation_id": key, **row} for key, row in own]


@skill(kind="read")
def guest_wifi() -> Json:
    """Get the name and password of the guest Wi-Fi."""
    return {"network": "Foundry-Guest", "password": "lantern58"}


@skill(kind="write")
def reserve_room(member_id: str, room: str, day: str, start_hour: int) -> Json:
    """Reserve a meeting room for one hour on a day of this week. Hours run from 0 to 23."""
    get(MEMBERS, member_id, "Member")
    price = get(ROOMS, room.title(), "Room")["usd_per_hour"]
    slot = {"room": room.title(), "day": day.title(), "start_hour": start_hour}
    if any(slot.items() <= row.items() for row in RESERVATIONS.values()):
        raise ValueError("The room is taken at that time")
    key = f"RS{90 + len(RESERVATIONS)}"
    RESERVATIONS[key] = {"member_id": member_id, **slot}
    return {"reservation_id": key, "price_usd": price, **slot}


@skill(kind="write")
def cancel_reservation(reservation_id: str) -> Json:
    """Cancel a room reservation."""
    get(RESERVATIONS, reservation_id, "Reservation")
    return {"cancelled": True, **RESERVATIONS.pop(reservation_id)}


@skill(kind="write")
def register_guest(member_id: str, guest_name: str) -> Json:
    """Register a guest who is visiting a member today."""
    get(MEMBERS, member_id, "Member")
    GUESTS[member_id].append(guest_name)
    return {"registered": True, "guest": guest_name}


@skill(kind="write")
def add_print_credits(member_id: str, credits: int) -> Json:
    """Add print credits to a member's account."""
    member = get(MEMBERS, member_id, "Member")
    member["print_credits"] += credits
    return {"added": credits, "print_credits": member["print_credits"]}
