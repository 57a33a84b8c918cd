"""A car rental firm, in Chinese: no instructions, and no parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

CUSTOMERS = {"K318": {"姓名": "王磊"}, "K527": {"姓名": "陈静"}, "K640": {"姓名": "赵敏"}}
CARS = {
    "V21": {"车型": "丰田卡罗拉", "日租金": 180, "座位": 5, "门店": "机场店"},
    "V34": {"车型": "别克GL8", "日租金": 460, "座位": 7, "门店": "高铁站店"},
    "V58": {"车型": "特斯拉Model 3", "日租金": 390, "座位": 5, "门店": "机场店"},
}
ORDERS = {
    "R7012": {"customer_id": "K318", "car_id": "V21", "天数": 3, "金额": 540, "状态": "租用中"},
    "R7045": {"customer_id": "K527", "car_id": "V34", "天数": 2, "金额": 920, "状态": "待取车"},
}


@skill(kind="read")
def find_customer(name: str) -> list[Json]:
    """按姓名查找客户。"""
    return search(CUSTOMERS, name, "姓名", "customer_id")


@skill(kind="read")
def search_cars(keyword: str = "") -> list[Json]:
    """按车型关键词搜索车辆，留空则列出全部。"""
    return search(CARS, keyword, "车型", "car_id")


@skill(kind="read")
def get_car(car_id: str) -> Json:
    """查询车辆的日租金（元）、座位数和所在门店。"""
    return get(CARS, car_id, "Car")


@skill(kind="read")
def list_orders(customer_id: str) -> list[Json]:
    """列出某位客户的订单。"""
    get(CUSTOMERS, customer_id, "Customer")
    return [{"order_id": k, **o} for k, o in ORDERS.items() if o["customer_id"] == customer_id]


@skill(kind="read")
def get_order(order_id: str) -> Json:
    """查询订单详情和状态。"""
    return get(ORDERS, order_id, "Order")


@skill(kind="write")
def create_order(customer_id: str, car_id: str, days: int) -> Json:
    """为客户下单租车。"""
    get(CUSTOMERS, customer_id, "Customer")
    total, order_id = get(CARS, car_id, "Car")["日租金"] * days, f"R{7100 + len(ORDERS)}"
    ORDERS[order_id] = {"customer_id": customer_id, "car_id": car_id, "天数": days}
    ORDERS[order_id] |= {"金额": total, "状态": "待取车"}
    return {"order_id": order_id, "金额": total}


@skill(kind="write")
def extend_order(order_id: str, extra_days: int) -> Json:
    """给订单续租若干天。"""
    order = get(ORDERS, order_id, "Order")
    order["天数"] += extra_days
    order["金额"] = order["天数"] * CARS[order["car_id"]]["日租金"]
    return {"天数": order["天数"], "金额": order["金额"]}


@skill(kind="write")
def cancel_order(order_id: str) -> str:
    """取消订单。"""
    get(ORDERS, order_id, "Order")["状态"] = "已取消"
    return "已取消"
