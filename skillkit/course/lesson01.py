"""The exercises of lesson 1."""

from typing import Any

from skillkit.course.exercise import (
    exercise,
    expect,
    expect_result,
    expect_skill,
    expect_type,
)
from skillkit.views.language import tr

STEPS = {
    "recognise the intent": "model",
    "extract the parameters": "model",
    "write the call": "model",
    "execute it": "program",
    "write the answer": "model",
}


@exercise(
    hint="A model can only read text and write text. Which step needs more than that?",
    solution="""
        who = {
            "recognise the intent": "model",
            "extract the parameters": "model",
            "write the call": "model",
            "execute it": "program",
            "write the answer": "model",
        }
    """,
)
def who_does_it(who: Any) -> None:
    given, english = expect_type(who, dict), {tr(doer): doer for doer in STEPS.values()}
    words = {step: str(given.get(tr(step))).strip().lower() for step in STEPS}
    said = {step: english.get(word, word) for step, word in words.items()}
    for step in STEPS:
        filled = said[step] in ("model", "program")
        expect(filled, 'Write "model" or "program" for "{step}".', step=tr(step))
    expect(
        said["execute it"] == "program",
        "The model runs no code. It wrote a request, and your program ran the function.",
    )
    for step, right in STEPS.items():
        expect(
            said[step] == right,
            '"{step}" is a matter of reading and writing text. Look at who did it above.',
            step=tr(step),
        )


@exercise(
    hint="Put a docstring under the def line. Strings have the methods lower() and count().",
    solution='''
        @skill(kind="read")
        def count_letter(word: str, letter: str) -> int:
            """Count how many times a letter occurs in a word."""
            return word.lower().count(letter.lower())
    ''',
)
def first_skill(count_letter: Any) -> None:
    expect_skill(count_letter)
    examples = [("strawberry", "r", 3), ("kiwi", "z", 0), ("Anna", "a", 2), ("banana", "N", 2)]
    for word, letter, right in examples:
        expect_result(count_letter, word, letter, right=right)
    expect(
        count_letter.description.strip(),
        "It counts correctly, but the model never sees your code. Say what it does in a docstring.",
    )
