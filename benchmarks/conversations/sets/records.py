"""The two look-ups that every set needs."""

from skillkit.record import Json


def get(table: dict[str, Json], key: str, what: str) -> Json:
    if key not in table:
        raise LookupError(f"{what} {key} not found")
    return table[key]


def search(table: dict[str, Json], text: str, field: str, id_name: str) -> list[Json]:
    found = (item for item in table.items() if text.casefold() in item[1][field].casefold())
    return [{id_name: key, field: row[field]} for key, row in found]
