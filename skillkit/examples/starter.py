"""Skills of your own. Change them, add more, and save: the chat follows this file."""

import random
from datetime import datetime

from skillkit import CallError, skill


@skill(kind="read")
def current_time() -> str:
    """Tell today's date and the time on this computer's clock."""
    return datetime.now().strftime("%A %Y-%m-%d %H:%M")


@skill
def roll_die(sides: int = 6) -> int:
    """Roll a die.

    Args:
        sides: How many sides it has, 6 by default.
    """
    if sides < 2:
        raise CallError("A die has at least 2 sides.")
    return random.randint(1, sides)
