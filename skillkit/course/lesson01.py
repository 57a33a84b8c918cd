"""The exercises of lesson 1."""

from typing import Any

from skillkit.course.exercise import exercise, expect
from skillkit.define.skill import Skill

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
    wrong=[
        'who = dict.fromkeys(who, "model")',
        'who = dict.fromkeys(who, "program")',
    ],
)
def who_does_it(who: dict[str, str]) -> None:
    for step in STEPS:
        filled = who.get(step) in ("model", "program")
        expect(filled, 'Write "model" or "program" for "{step}".', step=step)
    expect(
        who["execute it"] == "program",
        "The model runs no code. It wrote a request, and your program ran the function.",
    )
    for step, right in STEPS.items():
        expect(
            who[step] == right,
            '"{step}" is a matter of reading and writing text. Look at who did it above.',
            step=step,
        )


@exercise(
    hint="Put a docstring under the def line. Strings have the methods lower() and count().",
    solution='''
        @skill
        def count_letter(word: str, letter: str) -> int:
            """Count how many times a letter occurs in a word."""
            return word.lower().count(letter.lower())
    ''',
    wrong=[
        """
        @skill
        def count_letter(word: str, letter: str) -> int:
            return word.lower().count(letter.lower())
        """,
        '''
        @skill
        def count_letter(word: str, letter: str) -> int:
            """Count how many times a letter occurs in a word."""
            return word.count(letter)
        ''',
    ],
)
def first_skill(count_letter: Any) -> None:
    expect(isinstance(count_letter, Skill), "Keep the line @skill above the function.")
    examples = [("strawberry", "r", 3), ("kiwi", "z", 0), ("Anna", "a", 2), ("banana", "N", 2)]
    for word, letter, right in examples:
        got = count_letter(word, letter)
        expect(
            got == right,
            "count_letter({word!r}, {letter!r}) gives {got!r}, but it should give {right}.",
            word=word,
            letter=letter,
            got=got,
            right=right,
        )
    expect(
        count_letter.function.__doc__,
        "It counts correctly, but the model never sees your code. Say what it does in a docstring.",
    )
