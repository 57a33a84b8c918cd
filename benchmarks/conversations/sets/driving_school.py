"""A driving school, in Chinese: instructions, and parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

INSTRUCTIONS = (
    "你是顺达驾校的前台助手，帮忙查询学员信息、预约练车和登记缴费。用提问的语言简短回答。"
)
LEARNERS = {
    "X128": {"姓名": "孙浩", "已练学时": 26, "剩余学时": 14, "欠费": 0},
    "X347": {"姓名": "林晓雯", "已练学时": 9, "剩余学时": 31, "欠费": 1800},
    "X563": {"姓名": "郭鹏", "已练学时": 35, "剩余学时": 5, "欠费": 650},
}
EXAMS = {
    "X128": [{"科目": "科目一", "分数": 96, "结果": "通过"}],
    "X347": [{"科目": "科目一", "分数": 84, "结果": "未通过"}],
    "X563": [{"科目": "科目一", "分数": 92, "结果": "通过"}],
}
SLOTS = {
    "T21": {"时间": "周三上午", "教练": "赵教练", "学员": "X563"},
    "T34": {"时间": "周四下午", "教练": "钱教练", "学员": None},
    "T48": {"时间": "周六上午", "教练": "赵教练", "学员": None},
}
FEES = {"手动挡": 4200, "自动挡": 4800, "摩托车": 950}


@skill(kind="read")
def find_learner(name: str) -> list[Json]:
    """按姓名查找学员的学号。

    Args:
        name: 学员姓名
    """
    return search(LEARNERS, name, "姓名", "learner_id")


@skill(kind="read")
def learner_record(learner_id: str) -> Json:
    """查询学员的学时、欠费（元）和已约的练车时段。

    Args:
        learner_id: 学号，如 X001
    """
    learner = get(LEARNERS, learner_id, "Learner")
    own = [{"slot_id": k, "时间": s["时间"]} for k, s in SLOTS.items() if s["学员"] == learner_id]
    return {**learner, "已约时段": own}


@skill(kind="read")
def exam_results(learner_id: str) -> list[Json]:
    """查询学员的考试成绩。

    Args:
        learner_id: 学号
    """
    get(LEARNERS, learner_id, "Learner")
    return EXAMS[learner_id]


@skill(kind="read")
def open_slots() -> list[Json]:
    """列出本周还能预约的练车时段和教练。"""
    free = (item for item in SLOTS.items() if not item[1]["学员"])
    return [{"slot_id": key, "时间": slot["时间"], "教练": slot["教练"]} for key, slot in free]


@skill(kind="read")
def tuition_fees() -> Json:
    """列出各班型的学费（元）。"""
    return FEES


@skill(kind="write")
def book_lesson(learner_id: str, slot_id: str) -> Json:
    """为学员预约一个练车时段。

    Args:
        learner_id: 学号
        slot_id: 时段编号，如 T01
    """
    get(LEARNERS, learner_id, "Learner")
    slot = get(SLOTS, slot_id, "Slot")
    if slot["学员"]:
        raise ValueError("这个时段已经有人预约")
    slot["学员"] = learner_id
    return {"已预约": True, "时间": slot["时间"], "教练": slot["教练"]}


@skill(kind="write")
def cancel_lesson(slot_id: str) -> Json:
    """取消一个已约的练车时段。

    Args:
        slot_id: 时段编号
    """
    slot = get(SLOTS, slot_id, "Slot")
    if not slot["学员"]:
        raise ValueError("这个时段没有预约")
    slot["学员"] = None
    return {"已取消": True, "时间": slot["时间"]}


@skill(kind="write")
def record_payment(learner_id: str, amount: float) -> Json:
    """登记学员的一笔缴费。

    Args:
        learner_id: 学号
        amount: 缴费金额（元）
    """
    learner = get(LEARNERS, learner_id, "Learner")
    learner["欠费"] -= amount
    return {"已缴": amount, "欠费": learner["欠费"]}
