"""A phone repair shop: no instructions, with parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

OWNERS = {
    "W15": {"name": "Priya Nair", "phone": "555-0163"},
    "W38": {"name": "Owen Gallagher", "phone": "555-0127"},
    "W72": {"name": "Deng Kai", "phone": "555-0189"},
}
JOBS = {
    "J5204": {"owner_id": "W15", "repair": "screen", "status": "ready", "technician": "Marta"},
    "J5261": {"owner_id": "W38", "repair": "battery", "status": "queued", "technician": None},
    "J5297": {"owner_id": "W72", "repair": "camera", "status": "repairing", "technician": "Yusuf"},
}
REPAIRS = {
    "screen": {"price_usd": 139, "minutes": 50},
    "battery": {"price_usd": 69, "minutes": 35},
    "camera": {"price_usd": 88, "minutes": 45},
    "charging port": {"price_usd": 57, "minutes": 40},
}
NOTIFIED: set[str] = set()


@skill(kind="read")
def search_owners(name: str) -> list[Json]:
    """Search for a phone's owner, to get their id.

    Args:
        name: All or part of the owner's name
    """
    return search(OWNERS, name, "name", "owner_id")


@skill(kind="read")
def get_owner(owner_id: str) -> Json:
    """Get an owner's contact number and the ids of their repair jobs.

    Args:
        owner_id: The owner's id, such as W01
    """
    jobs = [key for key, job in JOBS.items() if job["owner_id"] == owner_id]
    return {**get(OWNERS, owner_id, "Owner"), "job_ids": jobs}


@skill(kind="read")
def get_job(job_id: str) -> Json:
    """Get a repair job's status and technician, and whether the owner has been notified.

    Args:
        job_id: The job number, such as J0001
    """
    return {**get(JOBS, job_id, "Job"), "owner_notified": job_id in NOTIFIED}


@skill(kind="read")
def repair_prices() -> Json:
    """List the repairs on offer, with their price and how long they take."""
    return REPAIRS


@skill(kind="write")
def open_job(owner_id: str, repair: str) -> Json:
    """Open a new repair job.

    Args:
        owner_id: The owner's id
        repair: One of screen, battery, camera or charging port
    """
    get(OWNERS, owner_id, "Owner")
    price = get(REPAIRS, repair.casefold(), "Repair")["price_usd"]
    job_id = f"J{5310 + len(JOBS)}"
    JOBS[job_id] = {"owner_id": owner_id, "repair": repair, "status": "queued", "technician": None}
    return {"job_id": job_id, "price_usd": price}


@skill(kind="write")
def assign_job(job_id: str, technician: str) -> Json:
    """Give a repair job to a technician.

    Args:
        job_id: The job number
        technician: The technician's first name
    """
    get(JOBS, job_id, "Job")["technician"] = technician
    return {"assigned": True, "technician": technician}


@skill(kind="write")
def notify_owner(job_id: str) -> Json:
    """Text the owner that their phone is ready to collect.

    Args:
        job_id: The job number
    """
    job = get(JOBS, job_id, "Job")
    if job["status"] != "ready":
        raise ValueError("The phone is not ready yet")
    NOTIFIED.add(job_id)
    return {"sent": True, "to": OWNERS[job["owner_id"]]["phone"]}
