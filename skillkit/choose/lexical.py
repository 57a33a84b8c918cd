"""Find skills by the words that they share with a question (BM25)."""

from collections.abc import Sequence
from itertools import islice
from typing import Any

from tantivy import Document, Index, Occur, Query, SchemaBuilder

from skillkit.choose.words import terms, weighted_terms
from skillkit.define.schema import subschemas
from skillkit.define.skill import Skill

# How much a shared word counts, by where the skill has it.
WEIGHTS = {"declared": 1.0, "name": 0.6, "everything": 1.0}
MAX_PARTS = 100  # of a schema; deep inside a large one, the words no longer say what it is for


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
