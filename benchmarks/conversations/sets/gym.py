"""A gym's front desk: instructions, and parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

INSTRUCTIONS = "You help the front desk staff of Northside Gym. Keep your answers short."
MEMBERS = {
    "M204": {"name": "Priya Nair", "plan": "Gold", "visits": 17, "frozen_weeks": 0},
    "M317": {"name": "Tom Becker", "plan": "Basic", "visits": 6, "frozen_weeks": 0},
    "M452": {"name": "Lin Yue", "plan": "Student", "visits": 23, "frozen_weeks": 0},
}
CLASSES = {
    "C71": {"name": "Yoga", "time": "Tue 18:30", "coach": "Marta", "spots_left": 4},
    "C85": {"name": "Spinning", "time": "Thu 07:15", "coach": "Diego", "spots_left": 9},
    "C93": {"name": "Boxing", "time": "Sat 10:00", "coach": "Ruth", "spots_left": 12},
}
BOOKINGS = {"B560": {"member_id": "M317", "class": "Boxing"}}
PRICES = {"basic": {"usd": 29}, "gold": {"usd": 64}, "student": {"usd": 19}}


@skill(kind="read")
def find_member(name: str) -> list[Json]:
    """Search members by name.

    Args:
        name: Full or partial name.
    """
    return search(MEMBERS, name, "name", "member_id")


@skill(kind="read")
def get_member(member_id: str) -> Json:
    """Get a member's plan and number of visits.

    Args:
        member_id: The member's id, e.g. M100.
    """
    return get(MEMBERS, member_id, "Member")


@skill(kind="read")
def list_classes() -> list[Json]:
    """List the weekly classes with time, coach and free spots."""
    return [{"class_id": key, **row} for key, row in CLASSES.items()]


@skill(kind="read")
def list_bookings(member_id: str) -> list[Json]:
    """List a member's class bookings.

    Args:
        member_id: The member's id.
    """
    get(MEMBERS, member_id, "Member")
    return [{"booking_id": k, **b} for k, b in BOOKINGS.items() if b["member_id"] == member_id]


@skill(kind="read")
def get_plan_price(plan: str) -> Json:
    """Get the monthly price of a plan.

    Args:
        plan: basic, gold or student.
    """
    return get(PRICES, plan.lower(), "Plan")


@skill(kind="write")
def book_class(member_id: str, class_id: str) -> Json:
    """Book a member into a class.

    Args:
        member_id: The member's id.
        class_id: The class's id.
    """
    get(MEMBERS, member_id, "Member")
    lesson = get(CLASSES, class_id, "Class")
    lesson["spots_left"] -= 1
    booking_id = f"B{int(max(BOOKINGS, default='B560')[1:]) + 1}"
    BOOKINGS[booking_id] = {"member_id": member_id, "class": lesson["name"]}
    return {"booking_id": booking_id, "status": "booked"}


@skill(kind="write")
def cancel_booking(booking_id: str) -> str:
    """Cancel a class booking.

    Args:
        booking_id: The booking's id.
    """
    get(BOOKINGS, booking_id, "Booking")
    del BOOKINGS[booking_id]
    return "cancelled"


@skill(kind="write")
def freeze_membership(member_id: str, weeks: int) -> Json:
    """Pause a membership.

    Args:
        member_id: The member's id.
        weeks: How many weeks to pause it for.
    """
    get(MEMBERS, member_id, "Member")["frozen_weeks"] = weeks
    return {"status": "frozen", "weeks": weeks}
