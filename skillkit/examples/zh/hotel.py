"""The hotel's skills in Chinese. Its files of cases have questions in both languages."""

from skillkit.examples import hotel
from skillkit.examples.hotel import EXAMPLES, FRESH
from skillkit.examples.zh import in_chinese

__all__ = ["EXAMPLES", "FRESH", "HOTEL"]

HOTEL = [in_chinese(each) for each in hotel.HOTEL]
