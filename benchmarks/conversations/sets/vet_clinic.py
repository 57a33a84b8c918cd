"""A veterinary clinic: instructions, and no parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

INSTRUCTIONS = (
    "You are the reception assistant at Willow Veterinary Clinic. "
    "Use the clinic's records to answer, and be brief."
)
PETS = {
    "PET-31": {"name": "Biscuit", "species": "dog", "weight_kg": 18.4, "owner": "Hannah Cole"},
    "PET-46": {"name": "Mochi", "species": "cat", "weight_kg": 4.2, "owner": "Wen Zhao"},
    "PET-72": {"name": "Pepper", "species": "rabbit", "weight_kg": 1.9, "owner": "Luis Ortega"},
}
VACCINES = {"PET-31": {"rabies": "2024-06-11"}, "PET-46": {"rabies": "2024-09-23"}, "PET-72": {}}
SLOTS = {
    "S14": {"time": "Monday 09:30", "vet": "Dr. Okafor"},
    "S27": {"time": "Wednesday 11:15", "vet": "Dr. Lund"},
}
APPOINTMENTS = {"A808": {"pet_id": "PET-72", "time": "Friday 10:45", "status": "scheduled"}}
FEES = {"checkup": 55, "vaccination": 38, "dental cleaning": 240, "microchip": 47}


@skill(kind="read")
def find_pet(name: str) -> list[Json]:
    """Find a pet's id by the pet's name."""
    return search(PETS, name, "name", "pet_id")


@skill(kind="read")
def pet_record(pet_id: str) -> Json:
    """Species, weight and owner of a pet."""
    return get(PETS, pet_id, "Pet")


@skill(kind="read")
def vaccination_history(pet_id: str) -> Json:
    """Vaccines a pet has had, with dates."""
    return get(VACCINES, pet_id, "Pet")


@skill(kind="read")
def pet_appointments(pet_id: str) -> list[Json]:
    """A pet's appointments and their status."""
    get(PETS, pet_id, "Pet")
    return [{"appointment_id": k, **a} for k, a in APPOINTMENTS.items() if a["pet_id"] == pet_id]


@skill(kind="read")
def open_slots() -> list[Json]:
    """Free appointment slots."""
    return [{"slot_id": key, **slot} for key, slot in SLOTS.items()]


@skill(kind="read")
def fee_list() -> Json:
    """Prices of the clinic's services, in dollars."""
    return FEES


@skill(kind="write")
def schedule_appointment(pet_id: str, slot_id: str) -> Json:
    """Book a free slot for a pet."""
    get(PETS, pet_id, "Pet")
    time, key = get(SLOTS, slot_id, "Slot")["time"], f"A{820 + len(APPOINTMENTS)}"
    del SLOTS[slot_id]
    APPOINTMENTS[key] = {"pet_id": pet_id, "time": time, "status": "scheduled"}
    return {"appointment_id": key, "time": time}


@skill(kind="write")
def cancel_appointment(appointment_id: str) -> str:
    """Cancel an appointment."""
    get(APPOINTMENTS, appointment_id, "Appointment")["status"] = "cancelled"
    return "cancelled"


@skill(kind="write")
def update_weight(pet_id: str, weight_kg: float) -> Json:
    """Save a pet's new weight."""
    get(PETS, pet_id, "Pet")["weight_kg"] = weight_kg
    return {"saved": True, "weight_kg": weight_kg}
