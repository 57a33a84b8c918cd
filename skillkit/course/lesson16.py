"""The exercises of lesson 16."""

from typing import Any

from skillkit.agent import Agent
from skillkit.course.exercise import (
    Unmet,
    exercise,
    expect,
    expect_refused,
    expect_runs,
    expect_skill,
    expect_type,
)
from skillkit.errors import DefinitionError
from skillkit.evaluation import evaluate
from skillkit.examples import travel
from skillkit.record import Json
from skillkit.testing import calls, scripted
from skillkit.views.language import tr


@exercise(
    hint="One key names the calls that must be made, and another the words that the answer must "
    "have. The worked example uses both.",
    solution="""
        case = {
            "question": "How much is flight ZZ105 from Beijing to Shanghai tomorrow?",
            "results": {"find_flights": {"flight": "ZZ105", "yuan": 720}},
            "calls": [{"name": "find_flights"}],
            "says": 720,
        }
    """,
)
def catching_case(case: Any) -> None:
    trip = {"origin": "Beijing", "destination": "Shanghai", "day": "2026-03-16"}
    search = calls(("find_flights", trip))
    right, wrong = (tr("ZZ105 costs {yuan} yuan.", yuan=yuan) for yuan in (720, 980))

    def faults(*replies: Json | str) -> list[str]:
        agent = Agent([travel.find_flights], scripted(*replies))
        try:
            [outcome] = evaluate(agent, [expect_type(case, dict)]).outcomes
        except DefinitionError as error:
            raise Unmet(str(error)) from None
        return outcome.faults

    found = faults(search, right)
    expect(not found, "A good assistant fails your case: {faults}", faults="; ".join(found))
    expect(faults(search, wrong), "An assistant that gives the wrong price passes your case.")
    expect(faults(right), "An assistant that only guesses the price passes your case.")


@exercise(
    hint="travel.FLIGHTS has a list for each route, and each flight's number comes first. Raise "
    "CallError to tell the model what is wrong.",
    solution='''
        def is_real(values):
            numbers = [number for route in travel.FLIGHTS.values() for number, _, _ in route]
            if values["flight"] not in numbers:
                raise CallError("There is no such flight. Use a number that plan_trip gave.")


        @skill(rules=[is_real, travel.not_past])
        def hold_seat(flight: str, day: date) -> str:
            """Hold a seat on a flight on a day."""
            return f"Held {flight} for {day}."
    ''',
)
def real_flights(hold: Any) -> None:
    expect_skill(hold)
    for flight, day, runs in [
        ("ZZ105", "2026-03-16", True),
        ("ZZ999", "2026-03-16", False),
        ("ZZ202", "2026-03-15", True),
        ("ZZ10", "2026-03-16", False),
        ("ZZ105", "2026-03-14", False),
    ]:
        (expect_runs if runs else expect_refused)(hold, {"flight": flight, "day": day})
