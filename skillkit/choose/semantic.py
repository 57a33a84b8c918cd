"""Find skills by meaning, with a small embedding model (the `semantic` extra)."""

import json
from collections.abc import Sequence
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from skillkit.atomic import file_lock
from skillkit.choose.words import (
    HAN,
    WordIndex,
    parameter_texts,
    script,
    sentences,
    spaced,
    translations,
)
from skillkit.define.skill import Skill
from skillkit.download import HubFile, download
from skillkit.errors import DefinitionError, ModelError

try:
    import numpy as np
    import onnxruntime  # type: ignore[import-untyped]
    from huggingface_hub import cached_assets_path
    from tokenizers import Tokenizer
except ImportError as error:
    raise DefinitionError(
        f"Routing by meaning needs the semantic extra ({error.name} is missing). "
        'In skillkit\'s folder, run: pip install ".[semantic]". '
        "onnxruntime is not built for Python 3.15 or for Intel Macs."
    ) from error

MODEL = "Xenova/all-MiniLM-L6-v2"
# A fixed revision, so that an update on the hub can't change the rankings.
pinned = partial(HubFile, MODEL, "751bff37182d3f1213fa05d7196b954e230abad9")
FILES = (
    pinned(
        "onnx/model.onnx",
        90_387_606,
        "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    ),
    pinned(
        "tokenizer.json",
        711_661,
        "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    ),
)
WORDS_WEIGHT = 0.5  # added to the cosine similarity for the best match by words
REQUIRED_PENALTY = 0.25
MAX_SENTENCES = 16


def fetch(source: str, file: HubFile) -> str:
    """A file of the model, from the user's folder or the hub. The hub is asked only once."""
    if source != MODEL:
        return str(Path(source, file.name).expanduser())
    path = cached_assets_path("skillkit") / "embedding" / file.name
    if not path.is_file():
        with file_lock(path):
            if not path.is_file():  # or another process has just fetched it
                download(file, path)
    return str(path)


@cache
def load(source: str) -> tuple[Any, Any]:
    try:
        weights, vocabulary = (fetch(source, file) for file in FILES)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # idle threads would spin beside a local language model
        session = onnxruntime.InferenceSession(weights, options)
        unpadded = json.loads(Path(vocabulary).read_bytes()) | {"padding": None}
        tokenizer = Tokenizer.from_str(json.dumps(unpadded))
        # Version 1.0 added this step. transformers, in the `train` extra, needs an older one.
        return session, tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
    except Exception as error:  # the three libraries share no narrower class
        raise ModelError(
            f"Can't load the embedding model {source}: {error}. Set HF_ENDPOINT to a mirror, "
            f"or pass semantic=FOLDER with {' and '.join(file.name for file in FILES)} in it."
        ) from error


@lru_cache(maxsize=20_000)  # a reloaded registry embeds only what changed
def embed(source: str, text: str) -> Any:
    """A vector of length 1; texts that mean the same point the same way."""
    session, tokenizer = load(source)
    ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)[:, :512]
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
    vector = session.run(None, inputs)[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)


def in_english(text: str) -> str:
    """The model reads only English, so Chinese is replaced by what the glossary knows of it."""
    return " ".join([HAN.sub(" ", text), *translations(text)]) if script(text) == "CJK" else text


class MeaningIndex:
    """Blends closeness in meaning with the scores of a search by words."""

    def __init__(self, skills: Sequence[Skill], words: WordIndex, source: str | None) -> None:
        self.words, self.source = words, source or MODEL
        vectors = []
        for skill in skills:
            about = [in_english(skill.description), *skill.keywords, *parameter_texts(skill)]
            vectors.append(embed(self.source, spaced(f"{skill.name}: {' '.join(about)}")))
        self.vectors = np.array(vectors)
        # Of two skills that fit alike, the one that requires fewer values is easier to call.
        self.required = np.log1p([len(skill.parameters.get("required", ())) for skill in skills])

    def blend(self, text: str) -> Any:
        scores = self.vectors @ embed(self.source, in_english(text))
        if by_words := self.words.scores(text, 200):
            values = np.array(list(by_words.values()))
            scores[list(by_words)] += WORDS_WEIGHT * values / values.max()
        return scores

    def scores(self, question: str, limit: int) -> dict[int, float]:
        """A skill scores for the whole question, and again for the sentence that it fits best."""
        parts = sentences(question)[:MAX_SENTENCES] or [question]
        scores = self.blend(question) + np.max([self.blend(part) for part in parts], axis=0)
        scores -= REQUIRED_PENALTY * self.required
        best = np.argsort(-scores, kind="stable")[:limit]
        return {int(position): float(scores[position]) for position in best}
