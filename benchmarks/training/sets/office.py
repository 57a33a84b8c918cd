"""An office's help desk. The recipe was not tuned on this set. No skill is executed."""

from typing import Literal

from skillkit import skill


@skill(kind="read")
def get_ticket(ticket_id: str):
    """Get a support ticket and its status."""


@skill(kind="read")
def search_articles(topic: str):
    """Search the help articles."""


@skill(kind="read")
def leave_balance(employee_id: str):
    """Say how many days of leave an employee has left."""


@skill(kind="read")
def service_status(service: Literal["email", "vpn", "printer"]):
    """Say whether a service is working."""


@skill(kind="read")
def find_colleague(name: str):
    """Get a colleague's phone number and desk."""


@skill(kind="read")
def canteen_menu():
    """Get today's menu of the canteen."""


@skill(kind="write")
def close_ticket(ticket_id: str):
    """Close a support ticket."""


@skill(kind="write")
def set_priority(ticket_id: str, priority: Literal["low", "normal", "high"]):
    """Change the priority of a ticket."""


@skill(kind="write")
def reset_password(employee_id: str):
    """Reset an employee's password."""


@skill(kind="write")
def claim_expense(employee_id: str, amount: float):
    """File an expense claim."""
