"""A travel assistant's skills. Every forecast, flight, hotel and route is made-up sample data."""

from datetime import date
from functools import partial
from typing import Literal

from skillkit.define.skill import skill
from skillkit.errors import CallError
from skillkit.record import Json

City = Literal["Beijing", "Chengdu", "Shanghai"]
TODAY = date(2026, 3, 15)  # fixed, so that every run gives the same results
SAMPLE = {"source": "sample data"}  # in every result, so that the label travels with it

FORECASTS = {  # from today on
    "Beijing": ["sunny, 12 C", "windy, 9 C", "sunny, 13 C"],
    "Chengdu": ["cloudy, 17 C", "cloudy, 18 C", "rain, 15 C"],
    "Shanghai": ["cloudy, 16 C", "rain, 14 C", "sunny, 18 C"],
}
FLIGHTS = {  # the same every day: number, departure, yuan
    ("Beijing", "Shanghai"): [("ZZ101", "08:00", 980), ("ZZ105", "14:30", 720)],
    ("Shanghai", "Beijing"): [("ZZ102", "09:15", 940), ("ZZ106", "19:00", 690)],
    ("Beijing", "Chengdu"): [("ZZ201", "07:40", 1150)],
    ("Chengdu", "Beijing"): [("ZZ202", "16:20", 1080)],
}
HOTELS = {  # name, yuan a night, the way there from the airport
    "Beijing": ("Lantern Inn", 480, "airport express, 35 minutes"),
    "Chengdu": ("Bamboo Lodge", 360, "taxi, 40 minutes"),
    "Shanghai": ("Magnolia Hotel", 560, "metro line 2, 45 minutes"),
}


def not_past(values: Json) -> None:
    if values["day"] < TODAY:
        raise CallError(f"That day has passed. Today is {TODAY}.", field="day")


read = partial(skill, kind="read")


@read(domain="weather", rules=[not_past])
def get_weather(city: City, day: date) -> Json:
    """Get the weather forecast for a city on a day."""
    if (ahead := (day - TODAY).days) not in range(len(FORECASTS[city])):
        raise CallError(f"The forecast covers {len(FORECASTS[city])} days from {TODAY}.")
    return {"forecast": FORECASTS[city][ahead], **SAMPLE}


@read(domain="transport", rules=[not_past])
def find_flights(origin: City, destination: City, day: date) -> Json:
    """List the flights from an origin to a destination on a day."""
    found = FLIGHTS.get((origin, destination), [])
    flights = [{"flight": number, "leaves": time, "yuan": yuan} for number, time, yuan in found]
    return {"flights": flights, **SAMPLE}


@read(domain="hotels")
def find_hotel(city: City) -> Json:
    """Find a hotel in a city."""
    name, yuan, _ = HOTELS[city]
    return {"hotel": name, "yuan_a_night": yuan, **SAMPLE}


@read(domain="transport", requires=["find_hotel"])
def get_route(hotel: str) -> Json:
    """Get the route from the airport to a hotel.

    Args:
        hotel: The name that find_hotel gave.
    """
    for name, _, route in HOTELS.values():
        if name.casefold() == hotel.casefold():
            return {"route": route, **SAMPLE}
    raise CallError(f"There is no hotel {hotel!r}. Use the name that find_hotel gave.")


TRAVEL = [get_weather, find_flights, find_hotel, get_route]
