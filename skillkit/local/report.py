"""Keep an answer true to the results: a small model drops a number, or works it out anew."""

import re

from skillkit.local import prompt
from skillkit.local.support import numbers_in, stems
from skillkit.record import Json

TERSE = 30  # characters; a longer text may be retold without its numbers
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


def left_out(answer: str, question: str, results: list[tuple[Json, str]], latest: int) -> str:
    """A sentence for each result whose numbers the answer lacks.

    A bare number always counts. Other results count if they are among the `latest` few, since
    earlier ones were steps on the way.
    """
    sentences = []
    for at, (call, result) in enumerate(results):
        news, asked = set(numbers_in(result)), f"{question} {call['arguments']}"
        if not is_bare_number(result):
            news -= set(numbers_in(asked))
            is_prose = result[:1] not in "{[" and len(result) > TERSE
            is_retold = is_prose and (stems(result) - stems(asked)) & stems(answer)
            is_step = at < len(results) - latest
            if is_retold or is_step or len(result) > LONGEST or prompt.is_error(result):
                continue
        if news and not news & set(numbers_in(answer)):
            sentences.append(f" {prompt.result_line(call, result).removesuffix('.')}.")
    return "".join(sentences)
