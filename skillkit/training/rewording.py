"""Ask a larger model for other wordings. Each reply is saved, so none is paid for twice."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from skillkit.ask.model import Model
from skillkit.atomic import append_line
from skillkit.local.prompt import one_line
from skillkit.read.reply import read_reply
from skillkit.record import Json
from skillkit.training.wordings import SLOT, Wording, slots_in

# Chinese gets the most lines, because the tiny model knows few Chinese words by itself.
INSTRUCTIONS = """\
Say the same thing in other ways, as different people would in a chat. Use other verbs, other \
nouns and another order in each line. Be brief, and keep every {placeholder} as it is. \
Write four numbered lines: three in Chinese, then one in English."""
DEMONSTRATIONS = {
    "Topic: Reserve a parking space.\nRequest: Reserve a space for {plate} for {hours} hours": (
        "1. 给{plate}订个车位，停{hours}小时\n2. 我要停车{hours}个钟头，车牌是{plate}\n"
        "3. 能帮{plate}预留{hours}小时的停车位吗？\n4. {plate} needs parking, {hours} hours"
    ),
    "Topic: size\nWord: large": "1. 大号\n2. 大\n3. 大型\n4. big",
    "Topic: Get a parcel's weight.\nRequest: 查询包裹{code}的重量": (
        "1. {code}有多重？\n2. 看看快递{code}几公斤\n3. {code}这个件称出来是多少\n"
        "4. How heavy is {code}?"
    ),
}
LINE = re.compile(r"^\W*\d[.、)] *(\S.*)", re.MULTILINE)


class Teacher:
    def __init__(self, model: Model, saved: Path) -> None:
        self.model, self.saved, self.replies = model, saved, {}
        for line in saved.read_bytes().splitlines() if saved.exists() else ():
            with suppress(ValueError, LookupError, TypeError):  # cut short, or spoilt: ask again
                row = json.loads(line)
                self.replies[row["model"], row["prompt"], row["turn"]] = row["reply"]

    def lines(self, prompt: str, turn: int = 0) -> list[str]:
        """`turn` counts how often this prompt was asked before."""
        label = self.model.label
        if (reply := self.replies.get((label, prompt, turn))) is None:
            reply = self.replies[label, prompt, turn] = self.ask(prompt, turn)
            row = {"model": label, "prompt": prompt, "turn": turn, "reply": reply}
            append_line(self.saved, row)
        return [one_line(line) for line in LINE.findall(reply)]

    def ask(self, prompt: str, turn: int) -> str:
        messages = [{"role": "system", "content": INSTRUCTIONS}]
        for asked, reply in DEMONSTRATIONS.items():
            messages += [{"role": "user", "content": asked}]
            messages += [{"role": "assistant", "content": reply}]
        request: Json = {"messages": [*messages, {"role": "user", "content": prompt}]}
        if self.model.endpoint.built_in:  # providers have limits and defaults of their own
            request |= {"temperature": 0.6, "seed": turn, "max_tokens": 80 + 3 * len(prompt)}
        response = self.model.complete(self.model.prepare(request))
        return read_reply(response, ()).text


def synonyms_of(parameter: str, choices: list[str], teacher: Teacher) -> dict[Any, list[str]]:
    """Other words for each choice. A word that was given for two of them is no use."""
    topic = parameter.rpartition(".")[2].replace("_", " ")  # more would get into the words
    words = {choice: teacher.lines(f"Topic: {topic}\nWord: {choice}") for choice in choices}
    counts = Counter(word for choice in choices for word in {choice, *words[choice]})
    return {
        (parameter, choice): [w for w in said if counts[w] == 1 and len(w) <= 20 and "{" not in w]
        for choice, said in words.items()
    }


def seeds(
    wordings: list[Wording], count: int, functions: Mapping[str, Json]
) -> list[tuple[int, Wording]]:
    """`count` wordings of each skill, each with how often it came before.

    One with a slot for every value is safer: the model may leave out a value that is in words.
    """

    def safest(group: list[Wording]) -> list[Wording]:
        return [w for w in group if len(w.slots) == len([*slots_in(w.calls, functions)])] or group

    groups = defaultdict(list)
    for wording in wordings:
        if len(wording.calls) == 1:
            groups[wording.skills].append(wording)
    return [
        (number // len(group), wording)
        for group in map(safest, groups.values())
        for number, wording in enumerate(islice(cycle(group), count))
    ]


def reword(
    seed: Wording, turn: int, functions: Mapping[str, Json], teacher: Teacher
) -> Iterator[Wording]:
    """A line counts only if it has each of the values, once, and no number of its own."""

    def marks(text: str) -> list[str]:
        return sorted(re.findall(rf"{SLOT.pattern}|(\d+|[{{}}])", text))

    topic = one_line(functions[seed.skills].get("description"))[:120] or seed.skills
    for line in teacher.lines(f"Topic: {topic}\nRequest: {seed.text}", turn):
        if marks(line) == marks(seed.text) and len(line) < 60 + 4 * len(seed.text):
            yield replace(seed, text=line, is_example=False)
