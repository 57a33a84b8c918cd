"""A hotel's front desk, to train a tiny model on. Its data is made up, and no write is kept.

Lesson 15's model learned these very definitions, and makes no call if one of them changes.
The training recipe was not tuned on this set. The cases are model-written and model-labelled.
"""

from pathlib import Path
from typing import Literal

from skillkit.define.skill import skill
from skillkit.record import Json

EXAMPLES = Path(__file__).with_name("hotel.examples.tsv")  # five for each skill, to train on
FRESH = Path(__file__).with_name("hotel.fresh.tsv")  # worded in other ways, to test on


@skill(kind="read")
def get_booking(booking_id: str) -> Json:
    """Get the details of a booking."""
    return {"booking_id": booking_id, "room": 412, "arrives": "2027-03-14", "nights": 2}


@skill(kind="read")
def find_guest(name: str) -> Json:
    """Find a guest by name."""
    return {"name": name, "room": 412, "booking_id": "BK2041"}


@skill(kind="read")
def free_rooms(day: str, room_type: Literal["single", "double", "suite"]) -> Json:
    """Count the free rooms of a type on a day (YYYY-MM-DD)."""
    return {"day": day, "free": {"single": 7, "double": 4, "suite": 1}[room_type]}


@skill(kind="read")
def get_bill(room: int) -> Json:
    """Get what a room owes so far."""
    return {"room": room, "yuan": 1280}


@skill(kind="read")
def breakfast_hours() -> str:
    """Say when breakfast is served."""
    return "06:30-10:00"


@skill(kind="write")
def cancel_booking(booking_id: str) -> Json:
    """Cancel a booking."""
    return {"cancelled": booking_id}


@skill(kind="write")
def extend_stay(booking_id: str, nights: int) -> Json:
    """Add nights to a booking."""
    return {"extended": booking_id, "nights": nights}


@skill(kind="write")
def set_wake_up_call(room: int, time: str) -> Json:
    """Set a wake-up call for a room (HH:MM)."""
    return {"room": room, "wake_up_call": time}


@skill(kind="write")
def request_cleaning(room: int) -> Json:
    """Send housekeeping to clean a room."""
    return {"room": room, "cleaning": "requested"}


@skill(kind="write")
def send_item(room: int, item: str, count: int = 1) -> Json:
    """Have an item brought to a room."""
    return {"room": room, "sent": item, "count": count}


HOTEL = [get_booking, find_guest, free_rooms, get_bill, breakfast_hours]
HOTEL += [cancel_booking, extend_stay, set_wake_up_call, request_cleaning, send_item]
