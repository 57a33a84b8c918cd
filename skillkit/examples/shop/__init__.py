"""A sample shop: 50 working skills in four domains, over a small database of made-up data."""

from pathlib import Path

from skillkit.define.skill import Skill
from skillkit.examples.shop.after_sales import AfterSales
from skillkit.examples.shop.database import Database
from skillkit.examples.shop.orders import Orders
from skillkit.examples.shop.products import Products
from skillkit.examples.shop.users import Users

CASES = Path(__file__).with_name("cases.jsonl")  # model-labelled questions, for the evaluator
RETURN_STEPS = ("get_order", "check_return_eligibility", "create_return", "notify_warehouse")


class Shop:
    """A fresh shop. `shop.skills` lists its skills, and `shop["get_order"]` is one of them."""

    def __init__(self) -> None:
        self.db = Database()
        departments = [kind(self.db) for kind in (Orders, Products, Users, AfterSales)]
        self.skills: list[Skill] = [
            getattr(department, name)
            for department in departments
            for name, member in vars(type(department)).items()
            if isinstance(member, Skill)
        ]

    def __getitem__(self, name: str) -> Skill:
        return {skill.name: skill for skill in self.skills}[name]

    def __repr__(self) -> str:
        return f"Shop({len(self.skills)} skills)"
