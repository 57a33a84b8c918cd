"""The shop's skills for returns, repairs and support tickets."""

from datetime import date
from functools import partial

from skillkit.define.skill import skill
from skillkit.errors import CallError
from skillkit.examples.shop.database import (
    TODAY,
    CustomerId,
    Department,
    OrderId,
    ReturnId,
    TicketId,
)
from skillkit.record import Json

read = partial(skill, domain="after-sales", kind="read")
write = partial(skill, domain="after-sales", kind="write")
RETURN_DAYS = 30


class AfterSales(Department):
    def obstacle(self, order_id: str) -> str | None:
        """Why an order can't be returned, if it can't."""
        order = self.db.get("orders", order_id)
        if order["status"] != "delivered":
            return f"{order_id} is {order['status']}, not delivered."
        if earlier := self.db.run("SELECT id FROM returns WHERE order_id = ?", order_id):
            return f"{order_id} already has the return {earlier[0]['id']}."
        if (days := (TODAY - date.fromisoformat(order["delivered"])).days) > RETURN_DAYS:
            return f"{order_id} was delivered {days} days ago, and the limit is {RETURN_DAYS}."
        return None

    @read(keywords=["eligible", "能退吗", "退货条件"], requires=["get_order"])
    def check_return_eligibility(self, order_id: OrderId) -> Json:
        """Check whether an order can still be returned."""
        if reason := self.obstacle(order_id):
            return {"order_id": order_id, "eligible": False, "reason": reason}
        return {"order_id": order_id, "eligible": True}

    @write(keywords=["send back", "退货", "申请退货"], requires=["check_return_eligibility"])
    def create_return(self, order_id: OrderId, reason: str) -> Json:
        """Create the return of an eligible order, with the customer's reason."""
        with self.db.lock:
            if obstacle := self.obstacle(order_id):
                raise CallError(obstacle)
            return_id = self.db.insert(
                "returns", order_id=order_id, reason=reason, status="created"
            )
        return {"return_id": return_id, "status": "created"}

    @write(keywords=["return", "通知仓库", "退货"], requires=["create_return"])
    def notify_warehouse(self, return_id: ReturnId) -> Json:
        """Tell the warehouse to expect a return."""
        with self.db.lock:
            self.db.in_status("returns", return_id, "created")
            return self.db.update("returns", return_id, status="expected at the warehouse")

    @read(keywords=["退货进度", "退货状态"])
    def get_return_status(self, return_id: ReturnId) -> Json:
        """Show the progress of an existing return."""
        return self.db.get("returns", return_id)

    @read(keywords=["rules", "退货政策", "退货规则"])
    def get_return_policy(self) -> str:
        """Explain the shop's policy on returns."""
        return f"Return within {RETURN_DAYS} days of delivery. We refund once the goods are back."

    @write(keywords=["money back", "退款", "退钱"])
    def issue_refund(self, return_id: ReturnId) -> Json:
        """Refund a return that the warehouse has received."""
        with self.db.lock:
            order_id = self.db.in_status("returns", return_id, "received")["order_id"]
            done = self.db.update("returns", return_id, status="refunded")
        return {**done, "yuan": self.db.get("orders", order_id)["total"]}

    @read(keywords=["guarantee", "保修", "质保"])
    def check_warranty(self, order_id: OrderId) -> Json:
        """Check whether a delivered order is under warranty."""
        order = self.db.in_status("orders", order_id, "delivered")
        months = self.db.get("products", order["product_id"])["warranty_months"]
        until = self.db.run("SELECT date(?, ?) AS day", order["delivered"], f"{months} months")
        return {"covered": until[0]["day"] >= str(TODAY), "until": until[0]["day"]}

    @write(keywords=["broken", "fix", "维修", "坏了"])
    def request_repair(self, order_id: OrderId, problem: str) -> Json:
        """Book a repair for a delivered order that has a problem."""
        self.db.in_status("orders", order_id, "delivered")
        return {"repair_id": self.db.insert("repairs", order_id=order_id, problem=problem)}

    @write(keywords=["complain", "complaint", "投诉", "提交工单"])
    def open_ticket(self, customer_id: CustomerId, subject: str) -> Json:
        """Open a support ticket on a subject that a customer raises."""
        self.db.get("customers", customer_id)
        ticket = self.db.insert("tickets", customer_id=customer_id, subject=subject, status="open")
        return {"ticket_id": ticket, "status": "open"}

    @read(keywords=["工单进度", "查工单"])
    def get_ticket(self, ticket_id: TicketId) -> Json:
        """Show a support ticket's subject and status."""
        return self.db.get("tickets", ticket_id)

    @write(keywords=["urgent", "human", "转人工", "加急"], idempotent=True)
    def escalate_ticket(self, ticket_id: TicketId) -> Json:
        """Escalate a ticket to a manager."""
        with self.db.lock:
            self.db.in_status("tickets", ticket_id, "open", "escalated")
            return self.db.update("tickets", ticket_id, status="escalated")

    @write(keywords=["resolved", "关闭工单", "已解决"], idempotent=True)
    def close_ticket(self, ticket_id: TicketId) -> Json:
        """Close a ticket that has been solved."""
        return self.db.update("tickets", ticket_id, status="closed")
