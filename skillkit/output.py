"""Typed output: ask for the answer as JSON of one type, and check it as a call's arguments are.

Where the server can hold a reply to a schema, it is asked to. Elsewhere the model gets one more
skill, and the arguments of that final call are its answer.
"""

import json
import operator
import sys
from collections.abc import Container
from contextlib import suppress
from functools import reduce
from types import NoneType
from typing import Any, Union, get_args, get_origin
from weakref import WeakValueDictionary

from skillkit.ask import adapt, prompts
from skillkit.ask.modes import ToolChoice
from skillkit.ask.tool_schemas import response_format
from skillkit.check.arguments import check_arguments
from skillkit.define.skill import Skill
from skillkit.errors import CallError, DefinitionError, ModelError
from skillkit.read.reply import FINISHED, OUTPUT_ITEMS, Reply, first, split_content
from skillkit.read.values import Cursor, Unreadable, read_values
from skillkit.record import Json, Round, Run
from skillkit.serialize import to_json
from skillkit.state import RunState

TRIES = 3
KEY = "answer"  # APIs want an object, so any other type goes under this key
_classes: WeakValueDictionary[str, type] = WeakValueDictionary({"builtins:NoneType": NoneType})


class Output:
    """The type that one run's answer must have."""

    def __init__(self, type_: Any, taken: Container[str] = ()) -> None:
        def final_answer(answer: Any) -> None: ...

        final_answer.__annotations__[KEY] = self.type = type_
        self.name = final_answer.__name__
        while self.name in taken:
            self.name += "_"
        try:
            self.skill = Skill(final_answer, name=self.name)
            outer = self.skill.parameters
            inner = outer["properties"][KEY]
        except DefinitionError, KeyError:
            raise DefinitionError(
                f"output is a type that pydantic can read from JSON, and {type_!r:.80} is not."
            ) from None
        self.is_wrapped = inner.get("type") != "object" or not inner.get("properties")
        definitions = {"$defs": outer["$defs"]} if "$defs" in outer else {}
        self.schema: Json = outer if self.is_wrapped else inner | definitions
        function = {"name": self.name, "description": prompts.FINAL, "parameters": self.schema}
        self.skill.definition = {"type": "function", "function": function}

    # Ask for it.

    def asking(
        self, state: RunState, messages: list[Json], skills: list[Skill], choice: ToolChoice
    ) -> tuple[list[Json], list[Skill], Json]:
        """The messages, the skills and the further fields of a request for this type.

        None of it goes into `run.messages`: plans and guards would take it for the user's words.
        """
        endpoint, fields, offered = state.model.endpoint, {}, skills
        wish = prompts.AS_JSON.format(schema=to_json(self.schema))
        if adapt.takes_schema(endpoint, state.run.mode if skills else None):
            fields["response_format"] = response_format(self.schema, endpoint)
        elif choice in (None, "auto"):
            wish, offered = prompts.AS_CALL.format(skill=self.name), [*skills, self.skill]
        before = prompts.CALLS_FIRST if skills and choice != "none" else ""
        messages = _added_to_question(messages, before + wish)
        rounds = state.run.rounds
        start = max((n for n, round_ in enumerate(rounds, 1) if not round_.fault), default=0)
        for wrong in rounds[start:]:
            again = prompts.WRONG_ANSWER.format(fault=wrong.fault, wish=wish)
            messages.append({"role": "assistant", "content": wrong.text})
            messages.append({"role": "user", "content": again})
        return messages, offered, fields

    # Read it.

    def find_answer(self, reply: Reply, round_: Round) -> None:
        """If the reply is the answer, in either form, make that its text and leave it no calls."""
        choice = first(round_.response.get("choices"))
        written = split_content(first(choice.get("message")).get("content"))[0].strip()
        finals = [call for call in reply.calls if call.name == self.name]
        if self._has_our_keys(written) and all(call.source != "native" for call in reply.calls):
            reply.text, reply.calls = written, []  # markup inside its strings is only data
        elif len(finals) < len(reply.calls):
            for call in finals:
                call.error, call.check = prompts.FINAL_ALONE, "order"
        elif finals:
            call, *others = finals
            round_.fault = call.error or ("it was given more than once." if others else "")
            reply.text, reply.calls = call.raw if call.error else to_json(call.arguments), []
            reply.notes += [f"Repaired the answer: {each}." for each in call.mended]
            reply.echo.pop(OUTPUT_ITEMS, None)  # that reasoning may only come before its call
        if not reply.calls and reply.finish_reason.lower() not in FINISHED:
            round_.fault = "it was cut off."

    def _has_our_keys(self, text: str) -> bool:
        with suppress(ValueError, RecursionError):
            data = json.loads(text)
            keys = data.keys() if isinstance(data, dict) else set()
            return bool(keys) and keys <= self.schema["properties"].keys()
        return False

    def read(self, text: str, mended: list[str]) -> Any:
        """The object that the text stands for. Raises a CallError that says what to correct."""
        if self.type is str and text and not self._has_our_keys(text):
            return text
        try:
            values = read_values(Cursor(text, mended=mended))
            if len(values) != 1:
                raise Unreadable(f"it has {len(values)} values")
        except Unreadable as reason:
            raise CallError(f"it is not one JSON value ({reason}).") from None
        has_key = self.is_wrapped and isinstance(values[0], dict) and values[0].keys() == {KEY}
        try:
            checked = check_arguments(self.skill, values[0] if has_key else {KEY: values[0]})
        except CallError as error:
            raise CallError(str(error).partition(": ")[2]) from None
        mended += checked.mended
        return checked.values[KEY]

    def accept(self, run: Run) -> bool:
        """Set `run.output` from the last reply, or note its fault. The last wrong try raises."""
        last, mended, redact = run.rounds[-1], list[str](), run.redactor().text
        if not last.fault:
            try:
                run.output = self.read(last.text, mended)
                run.notes += [redact(f"Repaired the answer: {each}.") for each in mended]
                return True
            except CallError as error:
                last.fault = str(error)
        last.fault = redact(last.fault)
        run.notes.append(f"Reply {len(run.rounds)} was refused as the answer: {last.fault}")
        if wrong_answers(run) >= TRIES:
            raise ModelError(
                f"The model gave no valid {_label(self.type)} in {TRIES} tries. In the last, "
                f"{last.fault} Its replies and calls are in error.run."
            )
        return False


def wrong_answers(run: Run) -> int:
    return sum(bool(round_.fault) for round_ in run.rounds)


def _added_to_question(messages: list[Json], words: str) -> list[Json]:
    """Not to the instructions: a server has those cached, and the guards' questions share them."""
    at = max((n for n, message in enumerate(messages) if message["role"] == "user"), default=None)
    if at is None:
        return [*messages, {"role": "user", "content": words}]
    said = messages[at]["content"] or ""
    said = [*said, {"type": "text", "text": words}] if type(said) is list else f"{said}\n\n{words}"
    return [*messages[:at], messages[at] | {"content": said}, *messages[at + 1 :]]


# A stored run holds its type's name and schema, never its code.


def expect(run: Run, type_: Any, taken: Container[str] = ()) -> None:
    """Note that this new run's answer must have this type."""
    output = vars(run)["_output"] = Output(type_, taken)
    run.output_type = {"label": _label(type_), "name": _name(type_), "schema": output.schema}


def output_of(run: Run) -> Output | None:
    return vars(run).get("_output")


def restore(run: Run, type_: Any, taken: Container[str] = ()) -> None:
    """Give a loaded or copied run a type again: this one, or the one that it names if unchanged."""
    if type_ is not None:
        expect(run, type_, taken)
    elif run.output_type and not output_of(run):
        with suppress(DefinitionError, LookupError, TypeError):
            output = Output(_find(run.output_type["name"]), taken)
            if output.schema == run.output_type["schema"]:
                vars(run)["_output"] = output


def _label(type_: Any) -> str:
    return type_.__name__ if isinstance(type_, type) else f"{type_!r:.80}"


def _name(type_: Any) -> Any:
    """A text for a class, or a list for a generic type or a union. None if it has no such name."""
    if isinstance(type_, type):
        _classes[name := f"{type_.__module__}:{type_.__qualname__}"] = type_
        return name
    origin = get_origin(type_)
    head = "|" if origin is Union else origin and _name(origin)
    return head and [head, *map(_name, get_args(type_))]


def _find(name: Any) -> Any:
    """Only among what this process has loaded: a file of data must not cause an import."""
    if isinstance(name, list):
        parts = tuple(map(_find, name[1:]))
        return reduce(operator.or_, parts) if name[0] == "|" else _find(name[0])[parts]
    module, _, path = str(name).partition(":")
    found = _classes.get(name) or reduce(
        lambda outer, part: vars(outer)[part], path.split("."), sys.modules[module]
    )
    if not isinstance(found, type):
        raise LookupError(name)
    return found
