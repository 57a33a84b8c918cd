"""Lesson 11's help desk: five skills, one of them badly described, and model-labelled cases.

Each is made by a function, so that it comes in the language of the lesson.
"""

import re

from skillkit.define.skill import Skill, skill
from skillkit.evaluation import Case
from skillkit.examples.shop import Shop
from skillkit.examples.zh import in_edition
from skillkit.views.language import tr


def skills() -> list[Skill]:
    shop, description = in_edition(Shop)(), tr("Read rows from the scans table.")
    get_scans = skill(shop["track_parcel"], name="get_scans", description=description)
    others = [shop[name] for name in ("cancel_order", "get_invoice", "check_warranty")]
    return [shop["get_order"], get_scans, *others]


def cases() -> list[Case]:
    """For finding the fault."""
    return [
        _case("get_scans", tr("Where is the parcel for order O1002?")),
        _case("get_scans", tr("Track the package of order O1001.")),
        _case("get_scans", tr("Which city has order O1002 reached?")),
        _case("get_scans", tr("Where has the courier got to with O1006?")),
        _case("get_order", tr("What is the total of order O1004?")),
        _case("get_order", tr("Which product is in order O1005?")),
        _case("cancel_order", tr("Please cancel order O1005.")),
        _case("get_invoice", tr("Send me the invoice for O1001.")),
        _case("check_warranty", tr("Is O1003 still under warranty?")),
        Case(tr("Good morning!"), []),
    ]


def held_out() -> list[Case]:
    """For testing the fix: ten for the fixed skill, and six for the rest."""
    return [
        _case("get_scans", tr("My package hasn't come. Where is it? The order is O1002.")),
        _case("get_scans", tr("Can you locate the shipment for order O1003?")),
        _case("get_scans", tr("I'd like the tracking history of order O1001.")),
        _case("get_scans", tr("Has the parcel of order O1002 left the depot?")),
        _case("get_scans", tr("Where was order O1006 last seen?")),
        _case("get_scans", tr("Follow the delivery of order O1002 for me.")),
        _case("get_scans", tr("How far has my parcel travelled? Order O1001.")),
        _case("get_scans", tr("Any news of my parcel? It is order O1002.")),
        _case("get_scans", tr("Where is my package from order O1002 right now?")),
        _case("get_scans", tr("Is order O1002 near me yet?")),
        _case("get_order", tr("How much did order O1003 come to?")),
        _case("get_order", tr("Has order O1004 been paid?")),
        _case("cancel_order", tr("I no longer want O1004. Cancel it.")),
        _case("get_invoice", tr("I need a tax receipt for order O1006.")),
        _case("check_warranty", tr("Does the guarantee still cover order O1001?")),
        Case(tr("Have a nice day."), []),
    ]


def _case(name: str, question: str) -> Case:
    (order_id,) = re.findall(r"O\d+", question)
    return Case(question, [{"name": name, "arguments": {"order_id": order_id}}])
