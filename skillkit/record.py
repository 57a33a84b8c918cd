"""The record of a run, as plain data. Views, logs and metrics all read it."""

import os
import re
import time
from dataclasses import dataclass, field
from typing import Any, Literal

Json = dict[str, Any]
Status = Literal[
    "running", "answered", "round_limit", "paused", "proposed", "handed_over", "stopped", "failed"
]


def new_id() -> str:
    return os.urandom(8).hex()


def safe_name(name: str) -> str:
    """A call's name as providers take it. They check the history too, made-up names and all."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name[:64]) or "unknown"


@dataclass
class Call:
    """One call that the model asked for, and what became of it."""

    name: str
    arguments: Json = field(default_factory=dict)
    result: Any = None
    error: str | None = None
    id: str = field(default="", repr=False)
    # How it arrived: "native", or the name of the text format.
    source: str = field(default="native", repr=False)
    # The arguments as the model wrote them, and each lossless repair since.
    raw: str = field(default="", repr=False)
    mended: list[str] = field(default_factory=list, repr=False)
    # Fields that the server put on the call and wants back, such as a signature.
    echo: Json = field(default_factory=dict, repr=False)
    # The check that stopped it, when `error` is set.
    check: str | None = field(default=None, repr=False)
    # What the model was told; None until the call is settled.
    content: str | None = field(default=None, repr=False)
    # Names of the fields that its skill declares sensitive.
    sensitive: tuple[str, ...] = field(default=(), repr=False)
    attempts: int = field(default=0, repr=False)
    started: float = field(default=0.0, repr=False)
    seconds: float = field(default=0.0, repr=False)


@dataclass
class Round:
    """One request to the model, its reply, and the calls in that reply."""

    request: Json
    response: Json = field(default_factory=dict)
    offered: list[str] = field(default_factory=list)
    text: str = ""
    reasoning: str = ""
    calls: list[Call] = field(default_factory=list)
    id: str = field(default_factory=new_id)
    started: float = field(default_factory=time.time)
    seconds: float = 0.0

    @property
    def recorded(self) -> bool:
        """Whether the reply came from a recording and not from a live model."""
        return self.response.get("recorded") is True

    @property
    def scripted(self) -> bool:
        """Whether a person or a program wrote the reply in place of a model."""
        return self.response.get("model") == "scripted"

    def tokens(self, kind: Literal["prompt", "completion"]) -> int:
        """The server's own count, or 0 if it gave none."""
        return int((self.response.get("usage") or {}).get(f"{kind}_tokens") or 0)


@dataclass(repr=False)
class Run:
    """Everything that happened between a question and its answer."""

    question: str
    messages: list[Json]
    model: str = ""
    mode: str = "native"
    provider: str = ""
    answer: str = ""
    status: Status = "running"
    rounds: list[Round] = field(default_factory=list)
    # Calls that wait for a person's approval, or that a preview proposes.
    pending: list[Call] = field(default_factory=list)
    # What the reader should know besides, such as that the history was trimmed.
    notes: list[str] = field(default_factory=list)
    caller: Any = None
    id: str = field(default_factory=new_id)
    started: float = field(default_factory=time.time)
    seconds: float = 0.0

    @property
    def calls(self) -> list[Call]:
        return [call for round_ in self.rounds for call in round_.calls]

    def __repr__(self) -> str:
        return f"Run(status={self.status!r}, calls={self.calls!r}, answer={self.answer!r})"

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        from skillkit.views import timeline  # only a notebook asks for this

        return {"text/html": timeline.as_html(self), "text/plain": timeline.as_text(self)}


@dataclass
class Event:
    """One step of a streamed run: a piece of text, a call as asked for, or its outcome."""

    kind: Literal["text", "call", "result"]
    text: str = ""
    call: Call | None = None
