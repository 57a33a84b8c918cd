"""Decide the built-in model's move: calls, a question about a missing value, or an answer."""

from dataclasses import dataclass, field

from skillkit.local import prompt
from skillkit.local.calls import Argument, ArgumentWriter
from skillkit.local.pen import Pen, Predict
from skillkit.local.schema import fields
from skillkit.local.support import Evidence
from skillkit.record import Json

CALL = 0.2  # the least chance of a call at which one is tried
ANOTHER = 0.4  # the same for a further call in one reply
GUESS = 0.3  # below this confidence, a required value that nobody gave is a guess
LONG_LISTING = 1200  # characters; beyond it, parameters are shown once a function is chosen
MOST_CALLS = 12


@dataclass
class Move:
    calls: list[tuple[str, Json]] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)  # the parameters to ask the user for


class Decider:
    def __init__(self, predict: Predict, messages: list[Json], functions: list[Json], limit: int):
        self.messages, self.functions = messages, {f["name"]: f for f in functions}
        past = [call["function"] for m in messages for call in m.get("tool_calls") or ()]
        said = [m["content"] for m in messages] + [call["arguments"] for call in past]
        self.evidence = Evidence("\n".join(said))
        size = sum(len(prompt.describe(function, True)) for function in functions)
        self.detailed = set(self.functions if size < LONG_LISTING or len(functions) == 1 else ())
        self.opening = self.context(prompt.NEXT_STEP) + prompt.ASSISTANT
        self.pen = Pen(predict, self.opening, limit)

    def context(self, ask: str) -> str:
        return prompt.render(self.messages, list(self.functions.values()), self.detailed, ask)

    def decide(self, must_call: bool, most: int = MOST_CALLS) -> Move:
        pen, move = self.pen, Move()
        if not must_call and self.wish() < CALL:
            return move
        pen.text = self.opening + '<tool_call>[{"name": "'
        done = self.done()
        for _ in range(most):
            name, arguments = self.call()
            call = (name, {key: argument.value for key, argument in arguments.items()})
            missing = self.guessed(name, arguments)
            if must_call and not move.calls:
                move.calls.append(call)
            elif missing:  # a later call may be waiting for an earlier one's result
                move.missing = [] if move.calls or done else missing
                break
            elif call in move.calls:
                break
            elif call not in done:
                move.calls.append(call)
            pen.write("}")
            if pen.wants(",") < ANOTHER:
                break
            pen.write(', {"name": "')
        return move

    def wish(self) -> float:
        """The chance that the model, left alone, would make a call."""
        opens = self.pen.wants("<")
        if opens < CALL:
            return opens
        self.pen.write("<tool_call")
        return opens * (1 - self.pen.odds([">[]", '>[{"'])[">[]"])

    def call(self) -> tuple[str, dict[str, Argument]]:
        pen = self.pen
        name = pen.choose([f'{name}"' for name in self.functions])[:-1]
        if name not in self.detailed:
            self.detailed.add(name)
            written = pen.text.removeprefix(self.opening)
            self.opening = self.context(prompt.NEXT_STEP) + prompt.ASSISTANT
            pen.text = self.opening + written
        pen.write(', "arguments":')
        parameters = self.functions[name].get("parameters") or {}
        return name, ArgumentWriter(pen, self.evidence, parameters).object(parameters)

    def guessed(self, name: str, arguments: dict[str, Argument]) -> list[str]:
        required, _ = fields(self.functions[name].get("parameters") or {})
        return [
            key
            for key in required
            if not arguments[key].supported and arguments[key].confidence < GUESS
        ]

    def done(self) -> list[tuple[str, Json]]:
        """The calls made since the user last spoke."""
        calls: list[tuple[str, Json]] = []
        for message in self.messages:
            if message["role"] == "user":
                calls.clear()
            for call in message.get("tool_calls") or ():
                calls.append((call["function"]["name"], prompt.arguments_of(call["function"])))
        return calls

    def answer_prompt(self, move: Move) -> tuple[str, str]:
        """The prompt for a reply in words, and the words that the reply starts with."""
        context = self.context(prompt.REPORT)
        if move.missing:
            wanted = " and the ".join(key.replace("_", " ") for key in move.missing)
            return context + prompt.ASSISTANT, f"Could you tell me the {wanted}"
        if self.messages[-1]["role"] != "tool":
            context += prompt.turn("system", prompt.CHAT)
        return context + prompt.ASSISTANT, ""
