"""Find skills by the words that they share with a question (BM25), in English and Chinese."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from itertools import islice, pairwise
from typing import Any

from tantivy import (
    Document,
    Filter,
    Index,
    Occur,
    Query,
    SchemaBuilder,
    TextAnalyzerBuilder,
    Tokenizer,
)

from skillkit.define.schema import subschemas
from skillkit.define.skill import Skill

# How much a shared word counts, by where the skill has it.
WEIGHTS = {"declared": 1.0, "name": 0.6, "everything": 1.0}
MAX_PARTS = 100  # of a schema to index; deeper parts say little about the skill's purpose
# Stop words: they are in many requests, and say nothing about the subject.
FILLER = """
a about also am an and any are as at be been but by can could did do does for from had has have he
hello her hey hi him his how i if in into is it its just kindly know let like ll m me might my need
of on or our please re s she should so some t tell thank thanks that the their them then there these
they this those to us ve want was we were what which will with would you your
"""
# Words that could describe any skill.
ANY_SKILL = """
get find look up check show give help make run use call handle process manage perform execute
query search data info information thing stuff something anything everything various general misc
helper utility tool function skill task request operation input result useful other all one now
处理 执行 查询 获取 数据 信息 各种 相关 一些 操作 工具 功能 通用 东西 事情 内容 请求 现在
"""
HAN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")  # with kana and Hangul
HAN_FILLER = re.compile("请问|帮我|一下|[的了吗呢吧啊呀我你您是]")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
WORD = re.compile(r"[^\W_]+")
SENTENCE_END = re.compile(r"(?<=[.?!;])\s+|[。？！；\n]|, and\b| and (?:also|then)\b|然后|另外")
MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
# A question holds "2030-05-01" where a skill says "date".
VALUES = {
    "date": rf"\d{{4}}[-/.]\d\d?[-/.]\d|\b{MONTH} \d|\d(?:st|nd|rd|th)? (?:of )?{MONTH}\b|\d月\d",
    "time": r"\d:\d\d|\d ?[ap]m\b",
    "email": r"\w@\w",
    "url": r"https?://|www\.",
    "latitude longitude": r"\d\.\d{3,9}°? ?[NS]?, ?-?\d{1,3}\.\d{3}",
}
ENGLISH = (
    TextAnalyzerBuilder(Tokenizer.whitespace())
    .filter(Filter.remove_long(40))
    .filter(Filter.lowercase())
    .filter(Filter.ascii_fold())
    .filter(Filter.custom_stopword(FILLER.split()))
    .filter(Filter.stemmer("english"))
    .build()
)


def spaced(name: str) -> str:
    """`getOrder_status` gives `get Order status`."""
    return CAMEL_HUMP.sub(" ", name).replace("_", " ")


def terms(text: str) -> list[str]:
    """`"getOrders 查订单"` gives get, order, 查, 订, 单, 查订 and 订单."""
    text = unicodedata.normalize("NFKC", text)  # full-width letters become plain ones
    found = ENGLISH.analyze(" ".join(WORD.findall(spaced(HAN.sub(" ", text)))))
    # Chinese has no spaces, and most of its words are one or two characters long.
    for run in HAN.findall(HAN_FILLER.sub(" ", text)):
        found += [*run, *map("".join, pairwise(run))]
    return found


GENERIC = frozenset(terms(ANY_SKILL))


def is_word(term: str) -> bool:
    """False for a number or a lone character, which say little about the subject."""
    return len(term) > 1 and not term[0].isdigit()


def sentences(text: str) -> list[str]:
    """The parts of a question that may each ask for something else."""
    return [part for part in SENTENCE_END.split(text) if sum(map(is_word, terms(part))) > 1]


def script(text: str) -> str | None:
    """The writing system of most of the text, such as LATIN or CJK; None if it has no words."""
    letters = "".join(re.findall(r"[^\W\d_]", re.sub(r"[A-Za-z]\d+", "", text[:300])))
    if letters.isascii():
        return "LATIN" if letters else None
    counts = Counter(unicodedata.name(letter, "?").split()[0] for letter in letters)
    counts["CJK"] *= 4  # a character says about as much as four letters
    return counts.most_common(1)[0][0]


@cache
def glossary() -> dict[str, list[str]]:
    """Each Chinese word with its English words, and each English term with its Chinese words."""
    pairs: dict[str, list[str]] = {}
    text = (files("skillkit.choose") / "glossary.txt").read_text(encoding="utf-8")
    for line in text.splitlines()[1:]:
        english, chinese = (side.split() for side in line.split("="))
        for word in chinese:
            pairs.setdefault(word, []).extend(english)
        for term in terms(" ".join(english)):
            pairs.setdefault(term, []).extend(chinese)
    return pairs


def translations(text: str) -> list[str]:
    """The Chinese for the text's English words, and the English for its Chinese words."""
    pieces = terms(text)
    for run in HAN.findall(text):
        pieces += [run[at : at + size] for size in (2, 3, 4) for at in range(len(run))]
    return list(dict.fromkeys(word for piece in pieces for word in glossary().get(piece, ())))


def weighted_terms(question: str) -> dict[str, float]:
    """What to search for. A guess, a number or a lone character counts for less than a word."""
    kinds = [kind for kind, shape in VALUES.items() if re.search(shape, question, re.IGNORECASE)]
    guesses = [term for term in terms(" ".join(translations(question) + kinds)) if is_word(term)]
    own = {term: 1.0 if is_word(term) else 0.2 for term in terms(question)}
    return dict.fromkeys(guesses, 0.7) | own


def parameter_texts(skill: Skill) -> list[str]:
    """The names of a skill's parameters, then their choices, then their descriptions."""
    parts = list(islice(subschemas(skill.parameters), MAX_PARTS))
    names = [name for _, part in parts for name in part.get("properties", ())]
    choices = [str(choice) for _, part in parts for choice in part.get("enum", ())]
    return names + choices + [part.get("description", "") for _, part in parts]


def fields(skill: Skill) -> dict[str, str]:
    declared = " ".join([skill.domain, *skill.keywords])
    everything = [declared, skill.name, skill.description, *parameter_texts(skill)]
    return {"declared": declared, "name": skill.name, "everything": " ".join(everything)}


class WordIndex:
    """A search index in memory, with one document for each skill."""

    def __init__(self, skills: Sequence[Skill]) -> None:
        builder = SchemaBuilder()
        for field in WEIGHTS:
            builder.add_text_field(field, tokenizer_name="whitespace", index_option="freq")
        self.schema = builder.add_unsigned_field("position", fast=True).build()
        index = Index(self.schema)
        index.config_reader("manual")
        with index.writer(num_threads=1) as writer:
            for position, skill in enumerate(skills):
                texts = {field: " ".join(terms(text)) for field, text in fields(skill).items()}
                document = Document(**texts)
                document.add_unsigned("position", position)
                writer.add_document(document)
        index.reload()
        self.searcher = index.searcher()

    def scores(self, question: str, limit: int) -> dict[int, float]:
        """The positions of the skills that best match the question, with their scores."""
        clauses = [
            Query.boost_query(Query.term_query(self.schema, field, word, "freq"), weight * boost)
            for word, weight in weighted_terms(question).items()
            for field, boost in WEIGHTS.items()
            if self.searcher.doc_freq(field, word)
        ]
        if not clauses:
            return {}
        query = Query.boolean_query([(Occur.Should, clause) for clause in clauses])
        hits = self.searcher.search(query, limit, count=False).hits
        positions: Any = self.searcher.fast_field_values("position", [at for _, at in hits])
        return {position: score for position, (score, _) in zip(positions, hits, strict=True)}
