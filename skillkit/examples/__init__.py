"""Skills to try things with. `skillkit ask` offers EXAMPLES when it is given none."""

from skillkit.examples.basics import calculator, get_inventory

EXAMPLES = [calculator, get_inventory]

__all__ = ["EXAMPLES", "calculator", "get_inventory"]
