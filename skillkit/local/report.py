"""Keep an answer true to the results: a small model drops a number, or works it out anew."""

import re

from skillkit.local import prompt
from skillkit.local.schema import as_json
from skillkit.local.support import numbers_in
from skillkit.record import Json

LONGEST = 200  # characters; a longer result is for the model to sum up


def is_bare_number(result: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(?:\.\d+)?", result))


def is_plain(result: str) -> bool:
    """Whether a result leaves nothing to count, round or convert, so that no number is new."""
    return is_bare_number(result) or not re.search(r"[\d,]", result)


def known_digits(conversation: str) -> str:
    """A grammar, in llama.cpp's notation, for a text with no run of digits that is new."""
    runs = " | ".join(f'"{run}"' for run in sorted({"0", *re.findall("[0-9]+", conversation)}))
    return r'root ::= (run | [^<\[{" \n0-9] run?) ([^<0-9] run?)*' + f"\nrun ::= {runs}"


def left_out(answer: str, question: str, results: list[tuple[Json, str]]) -> str:
    """A sentence for each call whose result has numbers, none of which is in the answer."""
    sent = set(numbers_in(as_json([prompt.arguments_of(call) for call, _ in results])))
    sentences = []
    for call, result in results:
        news = set(numbers_in(result))
        if not is_bare_number(result):
            news -= {*numbers_in(question), *numbers_in(call["arguments"])}
            if news & sent or len(result) > LONGEST or prompt.is_error(result):
                continue  # a result that was passed on to another call has served its purpose
        if news and not news & set(numbers_in(answer)):
            sentences.append(f" {prompt.result_line(call, result).removesuffix('.')}.")
    return "".join(sentences)
