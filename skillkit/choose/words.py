"""Cut English and Chinese text into the terms that a search compares."""

import re
import unicodedata
from itertools import pairwise

from tantivy import Filter, TextAnalyzerBuilder, Tokenizer

# Words that frame a request and say nothing of its subject.
FILLER = """
a about also am an and any are as at be been but by can could did do does for from had has have he
hello her hey hi him his how i if in into is it its just kindly know let like ll m me might my need
of on or our please re s she should so some t tell thank thanks that the their them then there these
they this those to us ve want was we were what which will with would you your
"""
HAN = re.compile(r"[\u3400-\u9fff]+")
HAN_FILLER = re.compile("请问|帮我|一下|[的了吗呢吧啊呀我你您是]")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
ENGLISH = (
    TextAnalyzerBuilder(Tokenizer.simple())
    .filter(Filter.remove_long(40))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.custom_stopword(FILLER.split()))
    .filter(Filter.stemmer("english"))
    .build()
)


def terms(text: str) -> list[str]:
    """`"getOrders 查订单"` gives get, order, 查, 订, 单, 查订 and 订单."""
    text = unicodedata.normalize("NFKC", text)  # full-width letters become plain ones
    found = ENGLISH.analyze(CAMEL_HUMP.sub(" ", HAN.sub(" ", text)))
    # Chinese has no spaces, and most of its words are one or two characters long.
    for run in HAN.findall(HAN_FILLER.sub(" ", text)):
        found += [*run, *map("".join, pairwise(run))]
    return found
