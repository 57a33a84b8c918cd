"""A hotel's front desk. The recipe was not tuned on this set. No skill is executed."""

from typing import Literal

from skillkit import skill


@skill(kind="read")
def get_booking(booking_id: str):
    """Get the details of a booking."""


@skill(kind="read")
def find_guest(name: str):
    """Find a guest by name."""


@skill(kind="read")
def free_rooms(day: str, room_type: Literal["single", "double", "suite"]):
    """Count the free rooms of a type on a day (YYYY-MM-DD)."""


@skill(kind="read")
def get_bill(room: int):
    """Get what a room owes so far."""


@skill(kind="read")
def breakfast_hours():
    """Say when breakfast is served."""


@skill(kind="write")
def cancel_booking(booking_id: str):
    """Cancel a booking."""


@skill(kind="write")
def extend_stay(booking_id: str, nights: int):
    """Add nights to a booking."""


@skill(kind="write")
def set_wake_up_call(room: int, time: str):
    """Set a wake-up call for a room (HH:MM)."""


@skill(kind="write")
def request_cleaning(room: int):
    """Send housekeeping to clean a room."""


@skill(kind="write")
def send_item(room: int, item: str, count: int = 1):
    """Have an item brought to a room."""
