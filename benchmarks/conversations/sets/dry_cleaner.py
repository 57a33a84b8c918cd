"""A dry cleaner, in Chinese: no instructions, with parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

CUSTOMERS = {
    "C206": {"姓名": "周婷", "余额": 135},
    "C381": {"姓名": "何俊", "余额": 62},
    "C594": {"姓名": "马丽", "余额": 410},
}
ORDERS = {
    "D7130": {"顾客": "C206", "衣物": "羽绒服", "状态": "清洗中", "取衣日": "周四", "加急": False},
    "D7158": {"顾客": "C381", "衣物": "西装", "状态": "待取", "挂架号": "G17"},
    "D7192": {"顾客": "C594", "衣物": "大衣", "状态": "待取", "挂架号": "G43"},
}
PRICES = {"衬衫": 18, "西装": 48, "大衣": 56, "羽绒服": 75, "窗帘": 90}


@skill(kind="read")
def find_customer(name: str) -> list[Json]:
    """按姓名查找顾客的会员号。

    Args:
        name: 顾客姓名
    """
    return search(CUSTOMERS, name, "姓名", "customer_id")


@skill(kind="read")
def card_balance(customer_id: str) -> Json:
    """查询会员卡余额（元）。

    Args:
        customer_id: 会员号，如 C001
    """
    return get(CUSTOMERS, customer_id, "Customer")


@skill(kind="read")
def customer_orders(customer_id: str) -> list[Json]:
    """列出一位顾客的洗衣单号和衣物。

    Args:
        customer_id: 会员号
    """
    get(CUSTOMERS, customer_id, "Customer")
    return [
        {"order_id": k, "衣物": o["衣物"]} for k, o in ORDERS.items() if o["顾客"] == customer_id
    ]


@skill(kind="read")
def order_status(order_id: str) -> Json:
    """查询洗衣单的状态，以及取衣日或挂架号。

    Args:
        order_id: 洗衣单号，如 D0001
    """
    return get(ORDERS, order_id, "Order")


@skill(kind="read")
def price_list() -> Json:
    """列出各类衣物每件的干洗价格（元）。"""
    return PRICES


@skill(kind="write")
def rush_order(order_id: str) -> Json:
    """把还在清洗的订单改为加急。

    Args:
        order_id: 洗衣单号
    """
    order = get(ORDERS, order_id, "Order")
    if order["状态"] != "清洗中":
        raise ValueError("衣物已经洗好，无需加急")
    order.update({"加急": True, "取衣日": "周二"})
    return {"加急": True, "取衣日": order["取衣日"]}


@skill(kind="write")
def mark_collected(order_id: str) -> str:
    """登记顾客已取走衣物。

    Args:
        order_id: 洗衣单号
    """
    get(ORDERS, order_id, "Order")["状态"] = "已取走"
    return "已登记取走"


@skill(kind="write")
def top_up(customer_id: str, amount: float) -> Json:
    """给会员卡充值。

    Args:
        customer_id: 会员号
        amount: 充值金额（元）
    """
    customer = get(CUSTOMERS, customer_id, "Customer")
    customer["余额"] += amount
    return {"充值": amount, "余额": customer["余额"]}
