"""Lesson 15's models, data and exercises.

To record the lesson, put two files beside the notebook: hotel.gguf from `skillkit train`, and as
untrained.gguf the base-*.gguf that it leaves in the cache. Replaying needs neither.
"""

from functools import cached_property
from pathlib import Path
from typing import Any

import httpx2
import openai

from skillkit.ask.client import make_client
from skillkit.ask.model import Model
from skillkit.choose.words import HAN
from skillkit.course.exercise import exercise, expect, expect_result, expect_type
from skillkit.errors import ModelError
from skillkit.evaluation import Case, load_cases
from skillkit.examples import hotel
from skillkit.local.tuned import from_text
from skillkit.recording import file as recording
from skillkit.recording.transport import RecordingTransport
from skillkit.views import language
from skillkit.views.language import tr

OWN = Path("my_hotel.gguf")  # not the recorded one's name, or the recording would answer for it
SKILLS = Path(hotel.__file__)
# From the training that made the recorded model: its first 200 rows, and the mean loss of every
# 25 steps.
ROWS = SKILLS.with_suffix(".rows.jsonl")
LOSSES = [1.451, 0.212, 0.144, 0.078, 0.06, 0.058, 0.055, 0.036, 0.041, 0.033]


class Replayed(Model):
    """A model that the learner may not have. Whatever the settings, only its recording answers."""

    @cached_property
    def client(self) -> openai.OpenAI:
        transport = RecordingTransport(httpx2.MockTransport(_not_recorded), self._resolver)
        transport.mode = "only" if transport.mode == "only" else "on"
        return make_client(self._resolver, self.timeout, transport)


def _not_recorded(_: httpx2.Request) -> httpx2.Response:
    raise ModelError(
        tr(
            "The course has only this model's recorded replies, and none to this request. To ask "
            'your own questions, do the step "Train it yourself", and run the cells below it again.'
        )
    )


def _ours(name: str, **options: Any) -> Model:
    return (Model if recording.mode() == "record" else Replayed)(name, **options)


def untrained() -> Model:
    """The small model before its training. With no limit, it can go on writing for minutes."""
    return _ours("local:untrained.gguf", max_tokens=80)


def tuned(partner: bool = True, **options: Any) -> Model:
    """The learner's own model if they have trained one, and otherwise the recorded one."""
    if OWN.is_file() and recording.mode() not in ("only", "record"):
        return Model(f"local:{OWN}", partner=partner and Model(), **options)
    return _ours("local:hotel.gguf", partner=partner and _ours("local"), **options)


def cases(path: Path) -> list[Case]:
    """The cases of a file that are in the reader's language."""
    is_chinese = language.current == "zh"
    return [case for case in load_cases(path) if bool(HAN.search(case.question)) == is_chinese]


@exercise(
    hint="Look at the table of rows. A value that the question lacks is null, and a question that "
    "needs no skill gets none.",
    solution="""
        labels = {
            "Room 312 would like its bill.": "get_bill room=312",
            "Please cancel my booking.": "cancel_booking booking_id=null",
            "Will it rain tomorrow?": "none",
        }
    """,
)
def row_labels(labels: Any) -> None:
    right = [
        [{"name": "get_bill", "arguments": {"room": 312}}],
        [{"name": "cancel_booking", "arguments": {"booking_id": None}}],
        [],
    ]
    why = [
        tr("It needs get_bill, with the room as a number."),
        tr("It needs cancel_booking, but gives no id. Teach the model to say that with null."),
        tr("No skill of the hotel can answer it."),
    ]
    expect(len(expect_type(labels, dict)) == len(right), "Keep the three questions as they are.")
    for (question, label), calls, reason in zip(labels.items(), right, why, strict=True):
        try:
            written = from_text(" ".join(expect_type(label, str).split()))
        except ValueError:
            written = None
        words = {"label": label, "question": question, "reason": reason}
        expect(written == calls, "{label!r} is not right for {question!r}. {reason}", **words)


@exercise(
    hint="There are three reasons to hand over: the output is none, it has =null in it, or the "
    "confidence is below 0.9.",
    solution="""
        def hands_over(output, confidence):
            return output == "none" or "=null" in output or confidence < 0.9
    """,
)
def hand_over_rule(hands_over: Any) -> None:
    for output, confidence, right in [
        ("get_bill room=412", 0.99, False),
        ("get_bill room=412", 0.62, True),
        ("none", 0.99, True),
        ('extend_stay booking_id="BK2041" nights=null', 0.98, True),
        ('set_wake_up_call room=null time="07:00"', 0.97, True),
        ("breakfast_hours", 0.9, False),
        ('find_guest name="Gina Cannone"', 0.95, False),
    ]:
        expect_result(hands_over, output, confidence, right=right)


@exercise(
    hint='Compare wordings, not questions: re.sub(r"\\d+", "#", question) hides the numbers.',
    solution="""
        import re


        def fresh_only(test, trained):
            seen = {re.sub(r"\\d+", "#", question) for question in trained}
            return [question for question in test if re.sub(r"\\d+", "#", question) not in seen]
    """,
)
def no_leaks(fresh_only: Any) -> None:
    clean, bill = tr("Please clean room {room}"), tr("What does {room} owe?")
    trained = [clean.format(room=714), bill.format(room=412)]
    new = [tr("{room} is a mess", room=714), tr("Is room {room} ready?", room=305)]
    test = [new[0], trained[0], bill.format(room=208), new[1], clean.format(room=1015)]
    expect_result(fresh_only, test, trained, right=new)
