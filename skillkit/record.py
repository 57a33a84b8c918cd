"""The record of a run, as plain data. Views, logs and metrics all read it."""

import os
import pkgutil
import re
import time
from dataclasses import dataclass, field
from typing import Any, Literal

from skillkit.errors import Check
from skillkit.redact import Redactor
from skillkit.serialize import to_data

# What draws a run in a notebook. It is found by name, so the core works without the views.
RUN_VIEW = "skillkit.views.timeline:as_bundle"

Json = dict[str, Any]
Status = Literal[
    "running", "answered", "round_limit", "paused", "proposed", "handed_over", "stopped", "failed"
]


def new_id() -> str:
    return os.urandom(8).hex()


def safe_name(name: str) -> str:
    """A call's name as providers take it. They check the history too, made-up names and all."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name[:64]) or "unknown"


def text_of(message: Json) -> str:
    """The words of a message, whose content may be a list of parts."""
    content = message.get("content") or ""
    if not isinstance(content, list):
        return str(content)
    return " ".join(part["text"] for part in content if isinstance(part, dict) and "text" in part)


@dataclass(frozen=True)
class Decision:
    """What a person said to one call that needed approval."""

    approved: bool
    by: str = ""
    reason: str = ""
    time: float = field(default_factory=time.time)


@dataclass(repr=False)
class Call:
    """One call that the model asked for, and what became of it."""

    name: str
    arguments: Json = field(default_factory=dict)
    result: Any = None
    error: str | None = None
    id: str = ""

    # How it arrived.
    source: str = "native"  # or the name of the text format
    raw: str = ""  # the arguments as the model wrote them
    mended: list[str] = field(default_factory=list)  # each lossless repair
    echo: Json = field(default_factory=dict)  # fields that the server wants back, unchanged

    # What became of it.
    check: Check | None = None  # the step that stopped it, when `error` is set
    content: str | None = None  # what the model was told; None until the call has an outcome
    sensitive: tuple[str, ...] = ()  # the names of fields to redact
    attempts: int = 0
    started: float = 0.0
    seconds: float = 0.0
    images: list[str] = field(default_factory=list)  # the result's pictures, as data URLs
    review: Json = field(default_factory=dict)  # the grounding check's request and response
    version: str = ""  # the fingerprint of the skill that a person was asked to approve
    decision: Decision | None = None
    is_write: bool = False
    unfinished: bool = False  # no answer came, so the write may still be going on
    parts: list[Call] = field(default_factory=list)  # the writes of a composite skill

    @property
    def may_have_written(self) -> bool:
        started = self.is_write and self.attempts > 0
        return started and self.check in (None, "result", "outcome unknown")

    def __repr__(self) -> str:
        redactor = Redactor(self.sensitive)
        self.add_secrets_to(redactor)
        return _call_repr(self, redactor)

    def add_secrets_to(self, redactor: Redactor) -> None:
        """Let a redactor learn this call's secrets, to hide them wherever they appear."""
        redactor.learn([to_data(self.arguments), to_data(self.result)])
        if self.sensitive and self.check == "read":  # nobody can say which part is the secret
            redactor.learn(self.raw, secret=True)
        for part in self.parts:
            part.add_secrets_to(redactor)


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
    fault: str = ""  # why the text was refused, in a run that wants a typed answer

    @property
    def recorded(self) -> bool:
        """Whether the reply came from a recording and not from a live model."""
        return self.response.get("recorded") is True

    @property
    def scripted(self) -> bool:
        """Whether a person or a program wrote the reply in place of a model."""
        return self.response.get("model") == "scripted"

    @property
    def inside(self) -> Json:
        """How the built-in model chose its reply. Other models don't say."""
        return self.response.get("inside") or {}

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
    # Extra facts for the reader, such as that the history was trimmed.
    notes: list[str] = field(default_factory=list)
    caller: Any = None
    id: str = field(default_factory=new_id)
    started: float = field(default_factory=time.time)
    seconds: float = 0.0
    # The names of fields to redact, in this turn and in the history.
    sensitive: tuple[str, ...] = ()
    output: Any = None  # the answer as an object, if `output=` gave a type
    output_type: Json = field(default_factory=dict)  # that type's name and schema

    @property
    def calls(self) -> list[Call]:
        return [call for round_ in self.rounds for call in round_.calls]

    def redactor(self) -> Redactor:
        """A redactor that knows this conversation's secrets. It reads each part only once."""
        redactor: Redactor
        redactor, known = vars(self).get("_redaction", (None, None))
        if known is None or redactor.sensitive != set(self.sensitive):
            redactor, known = Redactor(self.sensitive), set()
        redactor.learn_settings()
        if not known:
            for message in self.messages:
                sent = [call["function"]["arguments"] for call in message.get("tool_calls") or ()]
                redactor.learn([to_data(text) for text in (text_of(message), *sent)])
        for call in self.calls:
            if (stage := (id(call), call.result is None)) not in known:
                call.add_secrets_to(redactor)
                known.add(stage)
        vars(self)["_redaction"] = redactor, known
        return redactor

    def __getstate__(self) -> Json:
        """Data alone. A copy must not carry the keys that the redactor found in the environment."""
        return {name: value for name, value in vars(self).items() if not name.startswith("_")}

    def __repr__(self) -> str:
        redactor = self.redactor()
        calls = ", ".join(_call_repr(call, redactor) for call in self.calls)
        return (
            f"Run(status={self.status!r}, calls=[{calls}], answer={redactor.text(self.answer)!r})"
        )

    def _repr_mimebundle_(self, **_: Any) -> Any:
        return pkgutil.resolve_name(RUN_VIEW)(self)


@dataclass
class Event:
    """One step of a streamed run: a piece of text, a call as asked for, or its outcome."""

    kind: Literal["text", "call", "result"]
    text: str = ""
    call: Call | None = None


def _call_repr(call: Call, redactor: Redactor) -> str:
    result = redactor.text(repr(call.result))
    outcome = f"result={result}, error={redactor.data(call.error)!r}"
    return f"Call(name={call.name!r}, arguments={redactor.data(call.arguments)!r}, {outcome})"
