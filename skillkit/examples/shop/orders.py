"""The shop's skills for orders, from placing one to its delivery."""

from datetime import date, timedelta
from functools import partial
from typing import Literal

from skillkit.define.skill import skill
from skillkit.errors import CallError
from skillkit.examples.shop.database import (
    TODAY,
    CustomerId,
    Department,
    OrderId,
    ProductId,
    Quantity,
)
from skillkit.record import Json

read = partial(skill, domain="orders", kind="read")
write = partial(skill, domain="orders", kind="write")
DELIVERY_TIME = timedelta(days=4)


class Orders(Department):
    @read(keywords=["status", "订单", "查订单", "订单状态"])
    def get_order(self, order_id: OrderId) -> Json:
        """Find one order: its product, total and status."""
        return self.db.get("orders", order_id, "id, product_id, quantity, total, status, delivered")

    @read(keywords=["purchases", "bought", "历史订单", "所有订单", "买过"])
    def list_orders(self, customer_id: CustomerId) -> list[Json]:
        """List everything that a customer has ordered."""
        self.db.get("customers", customer_id)
        sql = "SELECT id, product_id, status FROM orders WHERE customer_id = ?"
        return self.db.run(sql, customer_id)

    @write(keywords=["buy", "下单", "购买"])
    def place_order(
        self, customer_id: CustomerId, product_id: ProductId, quantity: Quantity
    ) -> Json:
        """Buy a product for a customer, as a new unpaid order."""
        self.db.get("customers", customer_id)
        saved = self.db.run("SELECT address FROM addresses WHERE customer_id = ?", customer_id)
        if not saved:
            raise CallError(f"{customer_id} has no address yet. Add one first.")
        total = round(self.db.get("products", product_id)["price"] * quantity, 2)
        self.db.add_stock(product_id, -quantity)
        order_id = self.db.insert(
            "orders",
            customer_id=customer_id,
            product_id=product_id,
            quantity=quantity,
            total=total,
            status="unpaid",
            placed=str(TODAY),
            address=saved[-1]["address"],
        )
        return {"id": order_id, "total": total, "status": "unpaid"}

    @write(keywords=["取消订单", "不想要"])
    def cancel_order(self, order_id: OrderId) -> Json:
        """Cancel an order before it ships."""
        with self.db.lock:
            order = self.db.in_status("orders", order_id, "unpaid", "paid")
            self.db.add_stock(order["product_id"], order["quantity"])
            return self.db.update("orders", order_id, status="cancelled")

    @write(keywords=["payment", "支付", "付款"])
    def pay_order(self, order_id: OrderId) -> Json:
        """Pay for an unpaid order."""
        with self.db.lock:
            total = self.db.in_status("orders", order_id, "unpaid")["total"]
            return self.db.update("orders", order_id, status="paid", total=total)

    @write(keywords=["dispatch", "发货"])
    def ship_order(self, order_id: OrderId) -> Json:
        """Hand a paid order to the courier."""
        with self.db.lock:
            self.db.in_status("orders", order_id, "paid")
            self.db.run("INSERT INTO scans VALUES (?, ?, 'With the courier')", order_id, str(TODAY))
            return self.db.update("orders", order_id, status="shipped")

    @read(keywords=["where", "package", "物流", "快递", "到哪"])
    def track_parcel(self, order_id: OrderId) -> list[Json] | str:
        """Show where an order's parcel is."""
        status = self.db.get("orders", order_id)["status"]
        scans = self.db.run("SELECT day, place FROM scans WHERE order_id = ?", order_id)
        return scans or f"{order_id} is {status} and has not shipped."

    @read(keywords=["when", "送达", "几天到", "什么时候到"])
    def estimate_delivery(self, order_id: OrderId) -> Json:
        """Estimate the day on which an order will arrive."""
        order = self.db.in_status("orders", order_id, "paid", "shipped")
        return {"id": order_id, "arrives": str(date.fromisoformat(order["placed"]) + DELIVERY_TIME)}

    @write(keywords=["redirect", "改地址", "收货地址"], idempotent=True)
    def change_delivery_address(self, order_id: OrderId, address: str) -> Json:
        """Send an unshipped order to another address."""
        with self.db.lock:
            self.db.in_status("orders", order_id, "unpaid", "paid")
            return self.db.update("orders", order_id, address=address)

    @write(keywords=["discount", "voucher", "优惠券", "折扣"])
    def apply_coupon(self, order_id: OrderId, code: str) -> Json:
        """Apply a coupon code to an unpaid order."""
        with self.db.lock:
            order = self.db.in_status("orders", order_id, "unpaid")
            if "coupon" in order:
                raise CallError(f"{order_id} already has the coupon {order['coupon']}.")
            total = round(order["total"] * (1 - self.db.get("coupons", code)["percent"] / 100), 2)
            return self.db.update("orders", order_id, coupon=code, total=total)

    @write(keywords=["message", "备注", "留言"], idempotent=True)
    def set_order_note(self, order_id: OrderId, note: str) -> Json:
        """Leave a note for the courier on an order."""
        return self.db.update("orders", order_id, note=note)

    @read(keywords=["receipt", "发票", "收据"])
    def get_invoice(self, order_id: OrderId) -> Json:
        """Get the invoice of a paid order, with its 13% tax."""
        total = self.db.in_status("orders", order_id, "paid", "shipped", "delivered")["total"]
        net = round(total / 1.13, 2)
        return {"order_id": order_id, "net": net, "tax": round(total - net, 2), "total": total}

    @read(keywords=["revenue", "how many", "订单数量", "销售额", "统计"])
    def count_orders(self, status: Literal["unpaid", "paid", "shipped", "delivered"]) -> Json:
        """Count the shop's orders in one status, and sum their value."""
        sql = "SELECT count(*) AS orders, total(total) AS value FROM orders WHERE status = ?"
        return self.db.run(sql, status)[0]
