"""A public library: no instructions, with parameter descriptions."""

from benchmarks.conversations.sets.records import get, search
from skillkit import skill
from skillkit.record import Json

BOOKS = {
    "BK412": {"title": "Dune", "author": "Frank Herbert", "available": 3, "shelf": "F12"},
    "BK655": {"title": "Sapiens", "author": "Yuval Harari", "available": 0, "shelf": "H40"},
    "BK738": {"title": "Matilda", "author": "Roald Dahl", "available": 5, "shelf": "J27"},
}
PATRONS = {
    "P1180": {"name": "Omar Haddad", "fines_usd": 7.5},
    "P2264": {"name": "Grace Liu", "fines_usd": 12.25},
}
LOANS = {
    "L903": {"patron_id": "P1180", "title": "Sapiens", "due": "March 14", "renewed": False},
    "L947": {"patron_id": "P2264", "title": "Matilda", "due": "March 22", "renewed": False},
}
HOLDS: list[tuple[str, str]] = []


@skill(kind="read")
def search_catalog(title: str) -> list[Json]:
    """Search the catalog by title.

    Args:
        title: Words from the title.
    """
    return search(BOOKS, title, "title", "book_id")


@skill(kind="read")
def get_book(book_id: str) -> Json:
    """Return a book's author, shelf and number of available copies.

    Args:
        book_id: Catalog id of the book.
    """
    return get(BOOKS, book_id, "Book")


@skill(kind="read")
def lookup_patron(name: str) -> list[Json]:
    """Look up patrons by name.

    Args:
        name: The patron's name.
    """
    return search(PATRONS, name, "name", "patron_id")


@skill(kind="read")
def get_fines(patron_id: str) -> Json:
    """Return what a patron owes in fines.

    Args:
        patron_id: Library card number, such as P0001.
    """
    return get(PATRONS, patron_id, "Patron")


@skill(kind="read")
def get_loans(patron_id: str) -> list[Json]:
    """Return a patron's current loans and their due dates.

    Args:
        patron_id: Library card number.
    """
    get(PATRONS, patron_id, "Patron")
    return [{"loan_id": k, **loan} for k, loan in LOANS.items() if loan["patron_id"] == patron_id]


@skill(kind="write")
def renew_loan(loan_id: str) -> Json:
    """Renew a loan for one month.

    Args:
        loan_id: Id of the loan.
    """
    loan = get(LOANS, loan_id, "Loan")
    if loan["renewed"]:
        raise ValueError("A loan can be renewed only once")
    loan.update(due=loan["due"].replace("March", "April"), renewed=True)
    return {"renewed": True, "due": loan["due"]}


@skill(kind="write")
def place_hold(patron_id: str, book_id: str) -> Json:
    """Reserve a book for a patron.

    Args:
        patron_id: Library card number.
        book_id: Catalog id of the book.
    """
    get(PATRONS, patron_id, "Patron")
    get(BOOKS, book_id, "Book")
    HOLDS.append((patron_id, book_id))
    return {"status": "hold placed", "queue_position": sum(b == book_id for _, b in HOLDS)}


@skill(kind="write")
def record_payment(patron_id: str, amount: float) -> Json:
    """Record a payment towards a patron's fines.

    Args:
        patron_id: Library card number.
        amount: Dollars paid.
    """
    patron = get(PATRONS, patron_id, "Patron")
    patron["fines_usd"] -= amount
    return {"paid": amount, "still_owed": patron["fines_usd"]}
