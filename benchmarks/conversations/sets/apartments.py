"""An apartment manager's office, in Chinese: instructions, and parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

INSTRUCTIONS = (
    "你是青禾公寓管理处的助手，协助管理员处理日常事务。回答要简洁，并使用对方所用的语言。"
)
TENANTS = {
    "T115": {"姓名": "刘洋", "房号": "302", "月租": 4200, "电话": "13800001265"},
    "T238": {"姓名": "孙悦", "房号": "507", "月租": 5100, "电话": "13800007743"},
}
BILLS = {"T115": {"欠费": 0}, "T238": {"欠费": 365}}
VACANT = {"408": {"面积": 45, "月租": 3800}, "611": {"面积": 72, "月租": 6300}}
REPAIRS = {
    "W2051": {"房号": "302", "问题": "热水器漏水", "状态": "处理中", "师傅": "老周"},
    "W2064": {"房号": "507", "问题": "门锁松动", "状态": "待派单", "师傅": None},
}


@skill(kind="read")
def search_tenant(name: str) -> list[Json]:
    """根据姓名查租户编号。

    Args:
        name: 租户姓名
    """
    return search(TENANTS, name, "姓名", "tenant_id")


@skill(kind="read")
def tenant_info(tenant_id: str) -> Json:
    """查看租户的房号、月租和电话。

    Args:
        tenant_id: 租户编号，如 T001
    """
    return get(TENANTS, tenant_id, "Tenant")


@skill(kind="read")
def unpaid_balance(tenant_id: str) -> Json:
    """查看租户的欠费金额（元）。

    Args:
        tenant_id: 租户编号
    """
    return get(BILLS, tenant_id, "Tenant")


@skill(kind="read")
def vacant_units() -> list[Json]:
    """列出空房及其面积（平方米）和月租（元）。"""
    return [{"房号": unit, **row} for unit, row in VACANT.items()]


@skill(kind="read")
def repair_status(ticket_id: str) -> Json:
    """查看维修工单的进度。

    Args:
        ticket_id: 工单号
    """
    return get(REPAIRS, ticket_id, "Ticket")


@skill(kind="write")
def report_repair(unit: str, problem: str) -> Json:
    """新建维修工单。

    Args:
        unit: 房号
        problem: 故障描述
    """
    if unit not in [*VACANT, *(tenant["房号"] for tenant in TENANTS.values())]:
        raise LookupError(f"房号 {unit} 不存在")
    ticket_id = f"W{2070 + len(REPAIRS)}"
    REPAIRS[ticket_id] = {"房号": unit, "问题": problem, "状态": "待派单", "师傅": None}
    return {"ticket_id": ticket_id, "状态": "待派单"}


@skill(kind="write")
def close_repair(ticket_id: str) -> str:
    """关闭维修工单。

    Args:
        ticket_id: 工单号
    """
    get(REPAIRS, ticket_id, "Ticket")["状态"] = "已关闭"
    return "已关闭"


@skill(kind="write")
def change_phone(tenant_id: str, phone: str) -> str:
    """修改租户的联系电话。

    Args:
        tenant_id: 租户编号
        phone: 新的电话号码
    """
    get(TENANTS, tenant_id, "Tenant")["电话"] = phone
    return "已修改"
