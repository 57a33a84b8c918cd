"""The shop's skills for customers' accounts."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from skillkit.define.skill import skill
from skillkit.errors import CallError
from skillkit.examples.shop.database import CustomerId, Department, ProductId
from skillkit.record import Json

read = partial(skill, domain="users", kind="read")
write = partial(skill, domain="users", kind="write")
Points = Annotated[int, Field(ge=1)]


class Users(Department):
    @read(keywords=["account", "tier", "用户资料", "会员等级"])
    def get_customer(self, customer_id: CustomerId) -> Json:
        """Show a customer's profile: city, membership tier and settings."""
        return self.db.get("customers", customer_id, "id, city, tier, language, newsletter, active")

    @write(keywords=["sign up", "注册", "开户"])
    def register_customer(self, city: str) -> Json:
        """Register a new customer who lives in a city."""
        settings = {"tier": "basic", "points": 0, "language": "en", "newsletter": 0, "active": 1}
        return {"id": self.db.insert("customers", city=city, **settings), "city": city}

    @write(keywords=["deactivate", "注销", "关闭账户"], idempotent=True)
    def close_account(self, customer_id: CustomerId) -> Json:
        """Close a customer's account."""
        return self.db.update("customers", customer_id, active=False)

    @read(keywords=["地址簿", "常用地址"])
    def list_addresses(self, customer_id: CustomerId) -> list[Json]:
        """List the addresses that a customer has saved."""
        self.db.get("customers", customer_id)
        return self.db.run("SELECT address FROM addresses WHERE customer_id = ?", customer_id)

    @write(keywords=["新增地址", "保存地址"], idempotent=True)
    def add_address(self, customer_id: CustomerId, address: str) -> Json:
        """Save a new address to an account, for future orders."""
        self.db.get("customers", customer_id)
        self.db.run("INSERT OR IGNORE INTO addresses VALUES (?, ?)", customer_id, address)
        return {"id": customer_id, "saved": address}

    @read(keywords=["balance", "积分"])
    def get_points(self, customer_id: CustomerId) -> Json:
        """Tell how many loyalty points a customer has."""
        return self.db.get("customers", customer_id, "id, points")

    @write(keywords=["spend", "兑换积分", "抵扣"])
    def redeem_points(self, customer_id: CustomerId, points: Points) -> Json:
        """Redeem loyalty points for cash, at 100 to the yuan."""
        with self.db.lock:
            held = self.db.get("customers", customer_id)["points"]
            if points > held:
                raise CallError(f"{customer_id} has only {held} points.")
            left = self.db.update("customers", customer_id, points=held - points)
        return {**left, "yuan": points / 100}

    @write(keywords=["upgrade", "升级会员"], idempotent=True)
    def set_membership(
        self, customer_id: CustomerId, tier: Literal["basic", "silver", "gold"]
    ) -> Json:
        """Move a customer to another membership tier."""
        return self.db.update("customers", customer_id, tier=tier)

    @write(keywords=["English", "Chinese", "语言", "中文", "英文"], idempotent=True)
    def set_language(self, customer_id: CustomerId, language: Literal["en", "zh"]) -> Json:
        """Choose the language in which the shop writes to a customer."""
        return self.db.update("customers", customer_id, language=language)

    @write(keywords=["unsubscribe", "emails", "订阅", "退订"], idempotent=True)
    def set_newsletter(self, customer_id: CustomerId, subscribed: bool) -> Json:
        """Set whether a customer is subscribed to the newsletter."""
        return self.db.update("customers", customer_id, newsletter=subscribed)

    @read(keywords=["favourites", "收藏夹", "心愿单"])
    def get_wishlist(self, customer_id: CustomerId) -> list[Json]:
        """Show what is on a customer's wishlist."""
        self.db.get("customers", customer_id)
        return self.db.run("SELECT product_id FROM wishes WHERE customer_id = ?", customer_id)

    @write(keywords=["加入收藏", "加入心愿单"], idempotent=True)
    def add_to_wishlist(self, customer_id: CustomerId, product_id: ProductId) -> Json:
        """Put a product on the wishlist, to buy later."""
        self.db.get("customers", customer_id)
        self.db.get("products", product_id)
        self.db.run("INSERT OR IGNORE INTO wishes VALUES (?, ?)", customer_id, product_id)
        return {"id": customer_id, "added": product_id}
