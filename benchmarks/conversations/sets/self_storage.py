"""A self-storage site: instructions, and parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

INSTRUCTIONS = (
    "You assist the office staff of Keystone Self Storage. "
    "Answer from the site's records, in the language of the question."
)
RENTERS = {
    "R508": {"name": "Alice Moreau", "unit": "A16", "phone": "555-0142"},
    "R731": {"name": "Victor Osei", "unit": "B23", "phone": "555-0178"},
    "R869": {"name": "Gao Ming", "unit": "C35", "phone": "555-0193"},
}
ACCOUNTS = {
    "R508": {"owed_usd": 0, "autopay": True},
    "R731": {"owed_usd": 146, "autopay": False},
    "R869": {"owed_usd": 58, "autopay": False},
}
UNITS = {
    "A16": {"square_m": 4, "monthly_usd": 58, "climate_control": False, "status": "rented"},
    "A19": {"square_m": 3, "monthly_usd": 44, "climate_control": False, "status": "free"},
    "B23": {"square_m": 6, "monthly_usd": 73, "climate_control": False, "status": "rented"},
    "C35": {"square_m": 9, "monthly_usd": 128, "climate_control": True, "status": "rented"},
    "C41": {"square_m": 12, "monthly_usd": 165, "climate_control": True, "status": "free"},
}
GATE_LOG = {"A16": "October 8, 17:20", "B23": "August 21, 09:05", "C35": "October 13, 11:40"}


@skill(kind="read")
def find_renter(name: str) -> list[Json]:
    """Find renters by name.

    Args:
        name: All or part of the renter's name.
    """
    return search(RENTERS, name, "name", "renter_id")


@skill(kind="read")
def renter_details(renter_id: str) -> Json:
    """Get a renter's unit and phone number.

    Args:
        renter_id: The renter's id, such as R100.
    """
    return get(RENTERS, renter_id, "Renter")


@skill(kind="read")
def account_status(renter_id: str) -> Json:
    """Get what a renter owes, and whether automatic payment is on.

    Args:
        renter_id: The renter's id.
    """
    return get(ACCOUNTS, renter_id, "Renter")


@skill(kind="read")
def free_units() -> list[Json]:
    """List the units that can be rented now, with their size and monthly price."""
    return [{"unit": key, **unit} for key, unit in UNITS.items() if unit["status"] == "free"]


@skill(kind="read")
def last_access(unit: str) -> Json:
    """Get the time at which a unit was last opened.

    Args:
        unit: The number on the door, such as A01.
    """
    get(UNITS, unit, "Unit")
    return {"unit": unit, "last_opened": GATE_LOG.get(unit, "never")}


@skill(kind="write")
def reserve_unit(unit: str, name: str) -> Json:
    """Hold a free unit for someone for a week.

    Args:
        unit: The number on the door.
        name: Who it is held for.
    """
    row = get(UNITS, unit, "Unit")
    if row["status"] != "free":
        raise ValueError(f"Unit {unit} is {row['status']}")
    row.update(status="reserved", held_for=name)
    return {"unit": unit, "status": "reserved", "held_for": name}


@skill(kind="write")
def set_autopay(renter_id: str, enabled: bool) -> Json:
    """Turn a renter's automatic monthly payment on or off.

    Args:
        renter_id: The renter's id.
        enabled: True for on, false for off.
    """
    get(ACCOUNTS, renter_id, "Renter")["autopay"] = enabled
    return {"saved": True, "autopay": enabled}


@skill(kind="write")
def reset_gate_code(renter_id: str) -> Json:
    """Give a renter a new gate code. The old one stops working.

    Args:
        renter_id: The renter's id.
    """
    renter = get(RENTERS, renter_id, "Renter")
    renter["gate_code"] = str(int(renter.get("gate_code", 4000)) + 827)
    return {"new_gate_code": renter["gate_code"]}
