"""The exercises of lesson 12."""

from dataclasses import replace
from typing import Any

from skillkit.agent import Agent
from skillkit.course.exercise import (
    exercise,
    expect,
    expect_outcome,
    expect_skill,
    expect_type,
)
from skillkit.define.caller import Caller
from skillkit.define.skill import Skill
from skillkit.examples.travel import TRAVEL, find_flights
from skillkit.record import Call
from skillkit.testing import calls, scripted

SEARCH = ("find_flights", {"origin": "Beijing", "destination": "Shanghai", "day": "2026-03-16"})
BOOKING = {"flight": "ZZ101", "day": "2026-03-16"}


@exercise(
    hint="Call load_skills twice, each time with only=[...], and give approval=True to one.",
    solution="""
        reads = load_skills(f"{address}/v2.json", only=["get_taxi_fare"])
        writes = load_skills(f"{address}/v2.json", only=["order_taxi"], approval=True)
        guarded = [*reads, *writes]
    """,
)
def guarded_service(guarded: Any) -> None:
    skills = {each.name: each for each in expect_type(guarded, list, Skill)}
    for name, right in [("get_taxi_fare", "runs"), ("order_taxi", "waits for approval")]:
        expect(name in skills, "The traveller needs {name}.", name=name)
        [city, *_] = skills[name].parameters["properties"]["city"]["enum"]
        agent = Agent(skills.values(), scripted(calls((name, {"city": city})), "Done."))
        run = agent.run(city, caller=(caller := Caller("ann")))
        call = run.calls[0]
        # The lesson's service takes no orders, but an order that reached it was not held back.
        ran = replace(call, error=None) if call.attempts else call
        expect_outcome(ran, run.status == "paused", right, caller)


@exercise(
    hint="You need three options: permission and approval from lesson 10, and requires from "
    "lesson 9.",
    solution='''
        @skill(permission="book", requires=["find_flights"], approval=True)
        def book_flight(flight: str, day: date) -> str:
            """Book a seat on a flight on a day."""
            return f"Booked {flight} for {day}."
    ''',
)
def safe_booking(book: Any) -> None:
    expect_skill(book)
    booking = (book.name, BOOKING)

    def attempt(permissions: list[str], *wanted: Any) -> tuple[Call, bool]:
        agent = Agent([find_flights, book], scripted(calls(*wanted), "Done."))
        run = agent.run("Book a flight.", caller=Caller("ann", permissions))
        return run.calls[-1], run.status == "paused"

    for permissions, right in [([], "is refused"), (["book"], "waits for approval")]:
        expect_outcome(*attempt(permissions, SEARCH, booking), right, Caller("ann", permissions))
    unsearched, _ = attempt(["book"], booking)
    expect(
        unsearched.error,
        "The model can book a flight that it never looked up, and may have made up.",
    )
    expect(book.kind == "write", "A booking is a write: as a read, it would be retried.")


@exercise(
    hint="A set lists domains, names of skills, or both. get_route shares its domain with "
    "find_flights, and look at what it requires.",
    solution='arrived = ["weather", "hotels", "get_route"]',
)
def scenario_set(arrived: Any) -> None:
    words = expect_type(arrived, list, str)
    known = {word for skill in TRAVEL for word in (skill.name, skill.domain)}
    for word in words:
        expect(word in known, "{word!r} is not one of {known}.", word=word, known=sorted(known))
    chosen = {skill.name for skill in TRAVEL if {skill.name, skill.domain} & set(words)}
    for name in ("get_weather", "get_route"):
        expect(name in chosen, "The traveller needs {name}.", name=name)
    expect("find_flights" not in chosen, "The set still has find_flights. Name skills one by one.")
    expect(
        "find_hotel" in chosen,
        "get_route requires find_hotel, so in this set it could never run.",
    )
