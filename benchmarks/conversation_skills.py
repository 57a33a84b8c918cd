"""Small sets of skills for the conversations benchmark, with made-up data."""

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import Field

from skillkit import CallError, skill
from skillkit.examples import EXAMPLES


@skill(kind="read")
def get_weather(city: str) -> dict[str, object]:
    """Get today's weather in a city.

    Args:
        city: The name of the city.
    """
    celsius = {"Shanghai": 23, "上海": 23, "Beijing": 14, "北京": 14, "Oslo": -3, "Lima": 19}
    return {"celsius": celsius[city.split(",")[0]], "sky": "cloudy"}


@skill(kind="read")
def find_customer(email: str) -> dict[str, str]:
    """Find a customer's id from their email address."""
    return {"customer_id": {"ana@example.com": "K-5521", "li@example.com": "K-9034"}[email]}


@skill(kind="read")
def get_balance(customer_id: str) -> dict[str, float]:
    """Get the account balance for a customer's id."""
    return {"balance": {"K-5521": 318.75, "K-9034": 42.1}[customer_id]}


@skill
def book_table(restaurant: str, guests: int) -> str:
    """Reserve a table at a restaurant."""
    return f"Reserved for {guests} at {restaurant}. The booking number is 7781."


@skill(kind="read")
def track_parcel(code: str) -> str:
    """Say where a parcel is, given its tracking code."""
    if code != code.upper():
        raise CallError("A tracking code is written in capital letters.", check="arguments")
    return "At the depot in Leeds"


@skill(kind="read")
def day_of_week(day: str) -> str:
    """Say which day of the week a date falls on."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", day):
        raise CallError("Write the day as YYYY-MM-DD.", check="arguments")
    return date.fromisoformat(day).strftime("%A")


@skill(kind="read")
def convert_length(metres: float, unit: Literal["feet", "miles"] = "feet") -> float:
    """Convert metres to another unit."""
    return round(metres / {"feet": 0.3048, "miles": 1609.344}[unit], 2)


@skill(kind="read")
def search_books(title: str) -> dict[str, object]:
    """Search the library's catalogue by title."""
    books = {"dune": ("B-118", 3), "emma": ("B-207", 6), "ulysses": ("B-342", 2)}
    book_id, copies = books[title.lower()]
    return {"book_id": book_id, "copies": copies}


@skill
def reserve_book(book_id: str) -> str:
    """Reserve a book, given its id from the catalogue."""
    if not re.fullmatch(r"B-\d+", book_id):
        raise CallError("No such book_id. Use search_books to find it.", check="arguments")
    return f"{book_id} is held at desk 14."


@skill
def delete_book(book_id: str) -> str:
    """Remove a book from the catalogue for good."""
    return "Removed."


@skill(kind="read")
def exchange_rate(source: str, target: str) -> float:
    """Get how much of the target currency one unit of the source currency buys."""
    if not re.fullmatch("[A-Z]{6}", source + target):
        raise CallError("Give currencies as codes in capitals, such as CHF.", check="arguments")
    dollars = {"USD": 1, "EUR": 1.08, "GBP": 1.27, "JPY": 0.0067, "CNY": 0.14}
    return round(dollars[source] / dollars[target], 2)


@skill(kind="read")
def multiply(a: float, b: float) -> float:
    """Multiply two numbers."""
    return round(a * b, 6)


@skill(kind="read")
def find_trains(origin: str, destination: str, day: date) -> str:
    """Find the first train between two cities on a day."""
    return f"Train {day:%m%d}9 leaves at 07:40."


@skill
def set_alarm(time: str) -> str:
    """Set an alarm."""
    if not re.fullmatch(r"\d\d:\d\d", time):
        raise CallError("Write the time as HH:MM, on a 24-hour clock.", check="arguments")
    return f"Alarm 58 is set for {time}."


@skill(kind="read")
def get_manager(employee: str) -> str:
    """Get the name of an employee's manager."""
    return {"Tom": "Priya", "Priya": "Olga", "小王": "李娜"}[employee]


@skill(kind="read")
def get_phone(name: str) -> str:
    """Look up a person's phone extension."""
    return {"Tom": "4410", "Priya": "4273", "Olga": "4951", "李娜": "4688"}[name]


@skill
def send_message(to: str, text: str) -> str:
    """Send a chat message to a colleague."""
    return "Sent as message 902."


@skill(kind="read")
def get_price(ticker: str) -> float:
    """Get the latest price of a share."""
    prices = {"AAPL": 187.44, "MSFT": 402.5, "TSLA": 251.3}
    if ticker not in prices:
        raise CallError(f"Unknown ticker. Choose from: {', '.join(prices)}.", check="arguments")
    return prices[ticker]


@skill(kind="read")
def add(a: float, b: float) -> float:
    """Add two numbers."""
    return round(a + b, 6)


@skill(kind="read")
def get_user_city(username: str) -> str:
    """Get the city where a user lives."""
    return {"kai": "Oslo", "mei": "Beijing"}[username.lower()]


@skill(kind="read")
def get_order(order_id: Annotated[str, Field(pattern=r"^ORD-\d{4}$")]) -> dict[str, object]:
    """Get an order's status and total."""
    return {"status": "shipped", "total": 64.9}


@skill
def set_brightness(level: Annotated[float, Field(ge=0, le=1)]) -> str:
    """Set the brightness of the lamp."""
    return f"The lamp now draws {level * 60:g} watts."


@skill(kind="read")
def find_student(name: str) -> dict[str, str]:
    """Find a student's id by their name."""
    return {"student_id": {"Lena": "S-4417", "Omar": "S-6082", "张伟": "S-7235"}[name]}


@skill(kind="read")
def get_grade(student_id: str) -> int:
    """Get a student's exam score."""
    return {"S-4417": 86, "S-6082": 73, "S-7235": 91}[student_id]


@skill
def enrol(student_id: str, course: str) -> str:
    """Enrol a student in a course."""
    return "Enrolled, with seat number 27."


@skill(kind="read")
def flight_status(flight: str) -> dict[str, object]:
    """Get the gate and the delay of a flight."""
    if not re.fullmatch(r"[A-Z]{2}\d+", flight):
        raise CallError("flight must be in capitals with no space, like XY123.", check="arguments")
    return {"gate": {"LH441": 16, "CA982": 33}[flight]}


@skill(kind="read")
def hotel_price(city: str, night: str) -> int:
    """Get the price of a hotel room in a city for one night."""
    if not re.fullmatch(r"\d{4}-\d\d-\d\d", night):
        raise CallError(f"Invalid night {night!r}: expected YYYY-MM-DD.", check="arguments")
    return 100 + date.fromisoformat(night).day


@skill
def order_taxi(address: str, time: str) -> str:
    """Order a taxi to an address."""
    if not re.fullmatch(r"\d\d:\d\d", time):
        raise CallError("time must be HH:MM on a 24-hour clock.", check="arguments")
    return "Taxi 315 is booked."


@skill(kind="read")
def calories(food: str) -> int:
    """Get the calories in one portion of a food."""
    table = {"apple": 95, "egg": 78, "rice": 206, "banana": 105}
    if food not in table:
        raise CallError(f"food must be one of: {', '.join(table)}.", check="arguments")
    return table[food]


SKILLS = {
    "school": [find_student, get_grade, enrol],
    "travel": [flight_status, hotel_price, order_taxi],
    "kitchen": [calories, multiply, add],
    "office": [get_manager, get_phone, send_message],
    "shares": [get_price, multiply, add],
    "home": [get_user_city, get_weather, get_order, set_brightness],
    "shop": EXAMPLES,
    "bank": [find_customer, get_balance],
    "trip": [get_weather, book_table, convert_length],
    "post": [track_parcel, day_of_week],
    "library": [search_books, reserve_book, delete_book],
    "money": [exchange_rate, multiply],
    "diary": [find_trains, set_alarm],
}
INSTRUCTIONS = {"diary": "Today is Friday, 2026-05-08."}
